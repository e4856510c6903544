import { hasCode } from '@howdah/contracts';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { excuse } from '../checkers/errors.js';
import { checkRead, type PromisedFile } from '../checkers/files.js';
import { Violation } from '../checkers/violation.js';

/** After each pause, reads one of the writers' files, whether it is open or not. */
export async function read(
  cluster: SimulatedCluster,
  files: readonly PromisedFile[],
  pausesMs: readonly number[],
): Promise<void> {
  const random = cluster.sim.random.fork('reader');
  const { hdfs } = cluster.client({ host: 'reader' });
  for (const pauseMs of pausesMs) {
    await cluster.sleep(pauseMs);
    const known = files.filter(({ places }) => places.length === 1 && places[0] !== undefined);
    if (known.length === 0) continue;
    const file = random.pick(known);
    const { places } = file;
    await checkRead(hdfs, places[0]!, file).catch((error: unknown) => {
      if (!hasCode(error, 'NOT_FOUND')) excuse(cluster, error, 'the reader');
      else if (file.places === places) throw new Violation('names', `${places[0]} is gone.`);
    });
  }
}
