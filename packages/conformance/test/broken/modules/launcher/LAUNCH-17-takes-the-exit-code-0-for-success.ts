import { childProcessLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = childProcessLauncher(options);
  const ignoreCode0 = (error) => {
    if (!error.message.includes('exited with code 0')) throw error;
  };
  return { ...inner, run: (...call) => inner.run(...call).catch(ignoreCode0) };
};
