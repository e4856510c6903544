import { connections, refuse } from '../../../support/transports.js';

export default connections((end) => {
  let sent = 0;
  return {
    send: (frame) =>
      (sent = (sent + frame.length) | 0) < 0 ? refuse('CONNECTION_LOST') : end.send(frame),
  };
});
