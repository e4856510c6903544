import { writers } from '../../../support/change-file-system.js';

export default writers((writer) => {
  let parts = 0;
  return { write: async (data) => (++parts <= 1000 ? writer.write(data) : undefined) };
});
