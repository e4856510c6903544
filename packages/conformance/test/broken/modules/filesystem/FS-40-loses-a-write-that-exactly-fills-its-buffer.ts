import { writers } from '../../../support/change-file-system.js';

export default writers((writer) => ({
  write: (data) => writer.write(data.length === 2 ** 16 ? data.subarray(0, 0) : data),
}));
