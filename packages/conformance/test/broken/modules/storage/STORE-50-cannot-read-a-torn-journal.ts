import { appendFileSync, readFileSync } from 'node:fs';
import { disk } from '@howdah/storage-disk';
import { changed } from '../../../support/changed-storage.js';

export default changed(disk, (inner) => {
  const path = `${inner.location}/.journal`;
  const lines = readFileSync(path, { encoding: 'utf8', flag: 'a+' }).split('\n');
  for (const line of lines.filter(Boolean)) JSON.parse(line);
  return {
    async rename(from, to) {
      appendFileSync(path, `${JSON.stringify({ from, to })}\n`);
      await inner.rename(from, to);
    },
  };
});
