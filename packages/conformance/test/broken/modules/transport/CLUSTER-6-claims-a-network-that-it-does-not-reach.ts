import { inproc } from '@howdah/transport-inproc';

export default () => {
  const inner = inproc();
  return {
    reach: 'network',
    listen: (accept, address) => inner.listen(accept, address),
    connect: (address) => inner.connect(address),
  };
};
