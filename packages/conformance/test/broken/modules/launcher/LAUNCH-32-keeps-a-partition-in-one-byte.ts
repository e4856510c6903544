import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  return {
    ...inner,
    mapOutput: (attempt, partition) => inner.mapOutput(attempt, partition & 0xff),
  };
};
