import { HowdahError } from '@howdah/contracts';
import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  let busy = 0;
  async function run(...call) {
    if (busy === 16) throw new HowdahError('TASK_FAILED', 'Every worker is busy.');
    busy++;
    await inner.run(...call).finally(() => busy--);
  }
  return { ...inner, run };
};
