import { defineJob, keyValueBytesInput, writables } from '@howdah/job-api';

/**
 * Sorts lines by their key: the bytes before the first tab. It needs neither a map nor a reduce,
 * since sorting is what the framework does between the two.
 */
export default defineJob({
  input: keyValueBytesInput,
  codecs: { mapOutputKey: writables.textBytes, mapOutputValue: writables.textBytes },
});
