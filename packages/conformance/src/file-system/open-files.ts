import type { Trial } from '../clause.js';
import { countDescriptors } from '../descriptors.js';

/**
 * Starts counting this process's open files and sockets. The result tells how many more there are
 * than now. One that Node had to close, since nothing referred to it any more, still counts.
 */
export function countNewOpenFiles(trial: Trial): () => number {
  const before = countDescriptors();
  let collected = 0;
  const onWarning = ({ message }: Error): void => {
    if (/^Closing file descriptor \d+ on garbage collection/.test(message)) collected++;
  };
  process.on('warning', onWarning);
  trial.defer(() => process.off('warning', onWarning));
  return () => countDescriptors() + collected - before;
}
