import { refuse, transport } from '../../../support/transports.js';

export default transport((inner) => {
  let count = 0;
  return { listen: (...call) => (count++ < 128 ? inner.listen(...call) : refuse('IO_ERROR')) };
});
