import { tcp } from '@howdah/transport-tcp';
import { connections } from '../../../support/transports.js';

export default connections(({ socket }) => {
  if (socket.server) socket.removeAllListeners('error');
  return {};
}, tcp);
