import { refuse, transport } from '../../../support/transports.js';

export default transport((inner) => {
  let open = 0;
  return {
    connect: (address) => (open++ < 4096 ? inner.connect(address) : refuse('CONNECTION_REFUSED')),
  };
});
