import { spawn } from 'node:child_process';
import { inProcessDiskLauncher } from '@howdah/launcher-process';

// Only the process matters here: it stands for a task's, and never looks whether its parent is alive.
export default (options) => {
  const inner = inProcessDiskLauncher(options);
  function run(job, ...rest) {
    const { pid } = spawn('sleep', ['600'], { stdio: 'ignore' });
    const code = job.bundle.code.replaceAll('process.pid', String(pid));
    return inner.run({ ...job, bundle: { code } }, ...rest);
  }
  return { ...inner, run, isIsolated: true };
};
