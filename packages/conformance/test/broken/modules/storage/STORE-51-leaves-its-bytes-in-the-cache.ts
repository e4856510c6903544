import { disk } from '@howdah/storage-disk';
import { withChangedWriters } from '../../../support/changed-storage.js';

export default withChangedWriters(disk, () => ({ sync: async () => undefined }));
