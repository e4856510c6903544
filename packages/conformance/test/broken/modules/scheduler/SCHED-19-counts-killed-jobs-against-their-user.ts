import { shortestJobFirst } from '../../../support/shortest-job-first.js';

export default () => {
  const inner = shortestJobFirst();
  const waiting = new Set();
  return {
    checkJobSubmission({ id }) {
      if (waiting.size >= 1000) throw new Error('Too many jobs are waiting to start.');
      waiting.add(id);
    },
    assign(view) {
      for (const { id } of view.jobs) waiting.delete(id);
      return inner.assign(view);
    },
  };
};
