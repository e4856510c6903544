import { never, transport } from '../../../support/transports.js';

export default transport((inner) => ({
  async listen(accept, address) {
    let isUsed = false;
    const listener = await inner.listen((far) => ((isUsed = true), accept(far)), address);
    // Nothing ever tells it that they have.
    return { address: listener.address, close: () => (isUsed ? never() : listener.close()) };
  },
}));
