import { defineJob } from '@howdah/job-api';

/** Lists the files that hold each word, by name without their folder, as a search engine does. */
export default defineJob({
  *map(_offset, line, { inputFile = '' }) {
    const file = inputFile.slice(inputFile.lastIndexOf('/') + 1);
    for (const word of line.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []) yield [word, file];
  },
  // Dropping repeats is safe however often it is done, so it can start on the map side.
  *combine(word, files) {
    for (const file of new Set(files)) yield [word, file];
  },
  *reduce(word, files) {
    yield [word, [...new Set(files)].sort().join(',')];
  },
});
