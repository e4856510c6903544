import { connections } from '../../../support/transports.js';

export default connections((end) => {
  const idle = setTimeout(() => end.close(), 2000);
  return { send: (frame) => (idle.refresh(), end.send(frame)) };
});
