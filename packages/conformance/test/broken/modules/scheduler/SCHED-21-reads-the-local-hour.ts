import { shortestJobFirst } from '../../../support/shortest-job-first.js';

export default () => {
  const inner = shortestJobFirst();
  return {
    assign(view) {
      const reason = new Date(view.nowMs).getHours() === 3 ? 'it is night' : 'it is its turn';
      return inner.assign(view).map((one) => ({ ...one, reason }));
    },
  };
};
