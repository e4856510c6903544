import { childProcessLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = childProcessLauncher(options);
  const run = (job, task, umbilical, signal) =>
    new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      inner.run(job, task, umbilical, new AbortController().signal).then(resolve, reject);
    });
  return { ...inner, run };
};
