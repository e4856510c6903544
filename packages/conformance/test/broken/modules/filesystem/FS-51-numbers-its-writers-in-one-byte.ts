import { fileSystem } from '../../../support/change-file-system.js';

export default fileSystem((inner) => {
  const open = [];
  let count = 0;
  return {
    async create(path, options) {
      const writer = await inner.create(path, options);
      const handle = count++ & 0xff;
      open[handle] = writer;
      return { ...writer, write: (data) => open[handle].write(data) };
    },
  };
});
