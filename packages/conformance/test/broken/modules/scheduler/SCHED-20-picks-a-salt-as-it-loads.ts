import { shortestJobFirst } from '../../../support/shortest-job-first.js';

const salt = Math.random();

export default () => {
  const inner = shortestJobFirst();
  return {
    assign: (view) => inner.assign(view).map((one) => ({ ...one, reason: `ticket ${salt}` })),
  };
};
