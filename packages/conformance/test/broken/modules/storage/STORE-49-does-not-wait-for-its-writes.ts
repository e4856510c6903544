import { disk } from '@howdah/storage-disk';
import { withChangedWriters } from '../../../support/changed-storage.js';

export default withChangedWriters(disk, (writer) => {
  let written = Promise.resolve();
  return {
    async append(data) {
      const copy = new Uint8Array(data);
      written = written.then(() => writer.append(copy));
    },
    sync: async () => undefined,
    close: () => written.then(() => writer.close()),
  };
});
