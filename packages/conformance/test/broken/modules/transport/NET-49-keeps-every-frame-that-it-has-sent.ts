import { connections } from '../../../support/transports.js';

export default connections((end) => {
  const sent = [];
  return { send: (frame) => (sent.push(frame), end.send(frame)) };
});
