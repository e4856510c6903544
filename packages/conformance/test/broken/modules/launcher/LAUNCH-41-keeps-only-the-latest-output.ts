import { HowdahError } from '@howdah/contracts';
import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  let latest;
  async function run(job, task, ...rest) {
    await inner.run(job, task, ...rest);
    latest = task.attempt;
  }
  async function mapOutput(attempt, partition) {
    if (attempt !== latest) throw new HowdahError('NOT_FOUND', `There is no output of ${attempt}.`);
    return inner.mapOutput(attempt, partition);
  }
  return { ...inner, run, mapOutput };
};
