import { writers } from '../../../support/change-file-system.js';

export default writers((writer) => {
  const idle = setTimeout(writer.abort, 5000).unref();
  return { write: (data) => writer.write(data).then(() => void idle.refresh()) };
});
