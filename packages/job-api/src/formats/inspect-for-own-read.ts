import { hasCode } from '@howdah/contracts';
import type { InputFormat } from './input-format.js';

/**
 * The same format, whose `inspect` refuses a file only while the format still has its own `read`. A job
 * may write `{ ...textInput, read }`, and its `read` must then get files that are not text too.
 */
export function inspectOnlyForOwnRead<K, V>(format: InputFormat<K, V>): InputFormat<K, V> {
  const inspect = format.inspect?.bind(format);
  if (!inspect) return format;
  return {
    ...format,
    async inspect(file) {
      try {
        return await inspect(file);
      } catch (error) {
        if (this.read === format.read || !hasCode(error, 'BAD_RECORD', 'CORRUPT_DATA')) throw error;
        return { isSplittable: true };
      }
    },
  };
}
