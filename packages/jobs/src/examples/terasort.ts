import { bytesInput, defineJob } from '@howdah/job-api';

/**
 * Sorts rows by their bytes. A hash would scatter neighbours over all reducers; a total order gives
 * each reducer one range, so that the part files, one after another, are a single sorted file.
 */
export default defineJob({
  input: bytesInput,
  map: (_offset, row) => [[row, null]],
  partition: 'total-order',
});
