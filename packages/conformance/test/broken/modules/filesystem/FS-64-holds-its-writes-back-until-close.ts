import { hdfsWith } from '../../../support/change-hdfs.js';
import { wrap } from '../../../support/wrap.js';

export default hdfsWith((inner) => ({
  async create(path, options) {
    const writer = await inner.create(path, options);
    const held = [];
    return wrap(writer, {
      write: async (data) => void held.push(data.slice()),
      close: () => writer.write(Buffer.concat(held)).then(() => writer.close()),
    });
  },
}));
