import { shortestJobFirst } from '../../../support/shortest-job-first.js';

export default () => {
  const inner = shortestJobFirst();
  const finished = new Map();
  const hasMaps = ({ id, tasks: { map } }) => {
    finished.set(id, Math.max(finished.get(id) ?? 0, map.finished));
    return finished.get(id) < map.total;
  };
  const seen = (job) => ({
    ...job,
    candidates: (type) => (type === 'map' && !hasMaps(job) ? [] : job.candidates(type)),
  });
  return { assign: (view) => inner.assign({ ...view, jobs: view.jobs.map(seen) }) };
};
