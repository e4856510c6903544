import type { Configuration } from '@howdah/contracts';
import type { InputFormat } from './input-format.js';

/** The same format, which sees the job's configuration as `change` leaves it. */
export function withSettings<K, V>(
  format: InputFormat<K, V>,
  change: (conf: Configuration) => Configuration,
): InputFormat<K, V> {
  const changed = <T extends { readonly conf: Configuration }>(given: T): T => ({
    ...given,
    conf: change(given.conf),
  });
  // A job's own format may be an instance of a class, whose methods a spread would lose.
  return {
    isSplittable: (path, conf) => format.isSplittable(path, change(conf)),
    inspect: format.inspect && ((file) => format.inspect!(changed(file))),
    splitOffsets: format.splitOffsets && ((file) => format.splitOffsets!(changed(file))),
    fileOfFolder: format.fileOfFolder?.bind(format),
    madeUpSplits: format.madeUpSplits?.bind(format),
    read: (input) => format.read(changed(input)),
  };
}
