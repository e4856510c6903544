import { hdfsWith } from '../../../support/change-hdfs.js';

export default hdfsWith((inner) => ({
  async *read(path, range) {
    try {
      yield* inner.read(path, range);
    } catch (error) {
      if (error.code !== 'BLOCK_UNAVAILABLE') throw error;
    }
  },
}));
