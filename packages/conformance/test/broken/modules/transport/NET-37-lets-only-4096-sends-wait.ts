import { connections, refuse } from '../../../support/transports.js';

export default connections((end) => {
  let waiting = 0;
  return {
    send: (frame) =>
      (++waiting > 4096 ? refuse('IO_ERROR') : end.send(frame)).finally(() => waiting--),
  };
});
