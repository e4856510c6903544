import { HowdahError } from '@howdah/contracts';
import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  let readers = 0;
  function* counted(chunks) {
    if (++readers > 512) throw new HowdahError('TASK_FAILED', 'There are too many readers.');
    yield* chunks;
    readers--;
  }
  async function mapOutput(...call) {
    const { sizeBytes, chunks } = await inner.mapOutput(...call);
    return { sizeBytes, chunks: counted(chunks) };
  }
  return { ...inner, mapOutput };
};
