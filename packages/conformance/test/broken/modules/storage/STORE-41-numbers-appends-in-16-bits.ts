import { memory } from '@howdah/storage-memory';
import { withChangedWriters } from '../../../support/changed-storage.js';

export default withChangedWriters(memory, (writer) => {
  let appends = 0;
  return { append: async (data) => appends++ < 2 ** 16 && writer.append(data) };
});
