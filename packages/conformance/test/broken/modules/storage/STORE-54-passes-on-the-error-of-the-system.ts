import { disk } from '@howdah/storage-disk';
import { withChangedWriters } from '../../../support/changed-storage.js';

export default withChangedWriters(disk, (writer) => ({
  append: (data) => writer.append(data).catch(({ cause }) => Promise.reject(cause)),
}));
