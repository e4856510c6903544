import { writers } from '../../../support/change-file-system.js';

export default writers((writer) => ({
  write: (data) => writer.write(data.subarray(0, data.findLastIndex(Boolean) + 1)),
}));
