import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  setInterval(() => undefined, 1000);
  return inner;
};
