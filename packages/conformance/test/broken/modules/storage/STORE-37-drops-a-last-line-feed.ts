import { memory } from '@howdah/storage-memory';
import { withChangedWriters } from '../../../support/changed-storage.js';

export default withChangedWriters(memory, (writer) => ({
  append: (data) => writer.append(data.at(-1) === 10 ? data.subarray(0, -1) : data),
}));
