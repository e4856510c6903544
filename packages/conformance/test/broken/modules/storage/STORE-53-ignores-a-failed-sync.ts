import { disk } from '@howdah/storage-disk';
import { withChangedWriters } from '../../../support/changed-storage.js';

export default withChangedWriters(disk, (writer) => ({
  sync: () => writer.sync().catch(() => undefined),
}));
