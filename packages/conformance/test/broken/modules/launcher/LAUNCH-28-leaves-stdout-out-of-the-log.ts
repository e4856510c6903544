import { childProcessLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = childProcessLauncher(options);
  const taskLog = async (attempt) => (await inner.taskLog(attempt))?.replace(/\{[^{]*stdout\}/, '');
  return { ...inner, taskLog };
};
