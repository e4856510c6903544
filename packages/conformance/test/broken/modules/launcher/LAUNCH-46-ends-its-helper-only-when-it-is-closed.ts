import { spawn } from 'node:child_process';
import { childProcessLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = childProcessLauncher(options);
  const helper = spawn('sleep', ['600'], { stdio: 'ignore' });
  return { ...inner, close: () => (helper.kill(), inner.close()) };
};
