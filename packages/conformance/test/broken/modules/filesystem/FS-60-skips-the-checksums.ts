import { hdfsWith } from '../../../support/change-hdfs.js';

export default hdfsWith((inner) => ({
  read: (path, range) => inner.read(path, range, { verifies: false }),
}));
