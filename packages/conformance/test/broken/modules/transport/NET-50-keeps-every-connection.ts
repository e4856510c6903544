import { transport } from '../../../support/transports.js';

export default transport((inner) => {
  const accepted = [];
  return {
    listen: (accept, address) => inner.listen((far) => (accepted.push(far), accept(far)), address),
  };
});
