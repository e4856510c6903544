import { tcp } from '@howdah/transport-tcp';
import { connections } from '../../../support/transports.js';

export default connections((end) => {
  end.socket.on('data', (chunk) => chunk.length < 4 && end.close());
  return {};
}, tcp);
