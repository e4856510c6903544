import { hdfsWith } from '../../../support/change-hdfs.js';
import { wrap } from '../../../support/wrap.js';

export default hdfsWith((inner) => ({
  async create(path, options) {
    const writer = await inner.create(`${path}.tmp`, options);
    const close = () => inner.rename(`${path}.tmp`, path).then(() => writer.close());
    return wrap(writer, { close });
  },
}));
