import { refuse, transport } from '../../../support/transports.js';

export default transport((inner) => {
  let underWay = 0;
  return {
    async connect(address) {
      if (underWay++ >= 1000) return refuse('CONNECTION_REFUSED');
      const connection = await inner.connect(address);
      underWay--;
      return connection;
    },
  };
});
