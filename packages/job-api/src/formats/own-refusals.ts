import { hasCode } from '@howdah/contracts';
import type { InputFormat } from './input-format.js';

/**
 * The same format, whose `inspect` refuses files only on behalf of its own `read`. A job may spread a
 * format and replace `read`, and must then get any file that it wants.
 */
export function refusingOnlyForItself<K, V>(format: InputFormat<K, V>): InputFormat<K, V> {
  return {
    ...format,
    async inspect(file) {
      try {
        return await format.inspect!(file);
      } catch (error) {
        if (this.read === format.read || !hasCode(error, 'BAD_RECORD', 'CORRUPT_DATA')) throw error;
        return { isSplittable: true };
      }
    },
  };
}
