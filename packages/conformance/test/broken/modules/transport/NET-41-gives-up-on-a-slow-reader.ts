import { connections } from '../../../support/transports.js';

export default connections((end) => ({
  send(frame) {
    const timer = setTimeout(() => end.close(), 5000);
    return end.send(frame).finally(() => clearTimeout(timer));
  },
}));
