import { shortestJobFirst } from '../../../support/shortest-job-first.js';

export default () => {
  const inner = shortestJobFirst();
  const users = new Set();
  const hasRow = ({ user }) => users.has(user) || (users.size < 4096 && users.add(user));
  return { assign: (view) => inner.assign({ ...view, jobs: view.jobs.filter(hasRow) }) };
};
