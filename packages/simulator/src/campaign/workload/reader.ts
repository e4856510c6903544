import { hasCode } from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';
import { filter, ignoreElements, lastValueFrom, mergeMap } from 'rxjs';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { excuse } from '../checkers/errors.js';
import { checkRead, hasOnePlace, type PromisedFile } from '../checkers/files.js';
import { Violation } from '../checkers/violation.js';

/** Where a bit has flipped in a replica's bytes, as a disk reports it. */
const DAMAGED_BYTES = /^(\w+):data\/blk_\d+@/;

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
    const known = files.filter(hasOnePlace);
    if (known.length > 0) await readOne(cluster, hdfs, random.pick(known));
  }
}

/**
 * Reads every file on a node whose replica has just been damaged, since a reader elsewhere would
 * seldom meet the damage before the block scanner does. It settles only by a {@link Violation}.
 */
export function readAfterDamage(
  cluster: SimulatedCluster,
  files: readonly PromisedFile[],
): Promise<never> {
  const reads$ = cluster.events$.pipe(
    mergeMap((event) => ('target' in event && DAMAGED_BYTES.exec(event.target)?.slice(1)) || []),
    filter((host) => cluster.isUp(host)),
    mergeMap((host) => {
      const { hdfs } = cluster.client({ host });
      return Promise.all(files.filter(hasOnePlace).map((file) => readOne(cluster, hdfs, file)));
    }),
  );
  return lastValueFrom(reads$.pipe(ignoreElements()));
}

async function readOne(
  cluster: SimulatedCluster,
  hdfs: HdfsClient,
  file: PromisedFile,
): Promise<void> {
  const { places } = file;
  await checkRead(hdfs, places[0]!, file).catch((error: unknown) => {
    if (!hasCode(error, 'NOT_FOUND')) excuse(cluster, error, 'a reader');
    else if (file.places === places) throw new Violation('names', `${places[0]} is gone.`);
  });
}
