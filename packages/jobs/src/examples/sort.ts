import { defineJob, keyValueBytesInput } from '@howdah/job-api';
import { writables } from '@howdah/io';

/**
 * Sorts lines by their key: the bytes before the first tab. It needs neither a map nor a reduce,
 * since sorting is what the framework does between the two.
 */
export default defineJob({
  input: keyValueBytesInput,
  codecs: { mapOutputKey: writables.textBytes, mapOutputValue: writables.textBytes },
});
