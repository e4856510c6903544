import { memory } from '@howdah/storage-memory';
import { withChangedWriters } from '../../../support/changed-storage.js';

let open = 0;

export default withChangedWriters(memory, (writer) => {
  if (++open > 1024) throw new Error('Too many files are open.');
  return { close: () => (open--, writer.close()) };
});
