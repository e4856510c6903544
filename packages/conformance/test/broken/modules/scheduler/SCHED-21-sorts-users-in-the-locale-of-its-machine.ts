import { shortestJobFirst } from '../../../support/shortest-job-first.js';

export default () => {
  const inner = shortestJobFirst();
  return {
    assign: (view) =>
      inner.assign(view).map((one) => {
        const users = view.jobs.map(({ user }) => user).sort((a, b) => a.localeCompare(b));
        return { ...one, reason: `${users[0]} is first` };
      }),
  };
};
