import { setTimeout as sleep } from 'node:timers/promises';
import { HowdahError } from '@howdah/contracts';
import { hdfsWith } from '../../../support/change-hdfs.js';

export default hdfsWith((inner) => ({
  async *read(path, range) {
    const chunks = inner.read(path, range)[Symbol.asyncIterator]();
    const first = await Promise.race([chunks.next(), sleep(1000)]);
    if (!first) throw new HowdahError('DEADLINE_EXCEEDED', 'The server does not answer.');
    if (!first.done) yield first.value;
    yield* chunks;
  },
}));
