import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  function run(job, task, umbilical, signal) {
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), 5000);
    return inner
      .run(job, task, umbilical, AbortSignal.any([signal, limit.signal]))
      .finally(() => clearTimeout(timer));
  }
  return { ...inner, run };
};
