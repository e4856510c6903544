import { inProcessDiskLauncher } from '@howdah/launcher-process';

const bundles = new Map();

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  const run = (job, ...rest) => {
    if (!bundles.has(job.id)) bundles.set(job.id, job.bundle);
    return inner.run({ ...job, bundle: bundles.get(job.id) }, ...rest);
  };
  return { ...inner, run };
};
