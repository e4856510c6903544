import { childProcessLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = childProcessLauncher(options);
  const memoryUse = async () =>
    new Map([...(await inner.memoryUse())].map(([attempt, bytes]) => [attempt, bytes / 1024]));
  return { ...inner, memoryUse };
};
