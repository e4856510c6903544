import { shortestJobFirst } from '../../../support/shortest-job-first.js';

export default () => ({
  ...shortestJobFirst(),
  checkJobSubmission(_, others) {
    if (others.some(({ tasks }) => tasks.map.runnable > 65_535)) throw new Error('It is too busy.');
  },
});
