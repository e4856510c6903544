import { connections } from '../../../support/transports.js';

export default connections((end) => {
  let received = 0;
  return { receive: async () => (received++ < 2 ** 16 ? end.receive() : undefined) };
});
