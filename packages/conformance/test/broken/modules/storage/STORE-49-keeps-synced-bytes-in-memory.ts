import { disk } from '@howdah/storage-disk';
import { withChangedWriters } from '../../../support/changed-storage.js';

export default withChangedWriters(disk, (writer) => {
  const held = [];
  return {
    append: async (data) => void held.push(new Uint8Array(data)),
    close: () => writer.append(Buffer.concat(held)).then(() => writer.close()),
  };
});
