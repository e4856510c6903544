import { connections } from '../../../support/transports.js';

export default connections((end) => ({
  send: (frame) => end.send(frame.length === 0xffff ? frame.subarray(1) : frame),
}));
