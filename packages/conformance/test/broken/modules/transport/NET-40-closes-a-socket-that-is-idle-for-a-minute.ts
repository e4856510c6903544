import { tcp } from '@howdah/transport-tcp';
import { connections } from '../../../support/transports.js';

export default connections((end) => (end.socket.setTimeout(60_000, () => end.close()), {}), tcp);
