import { hasCode } from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';
import { filter, ignoreElements, lastValueFrom, mergeMap } from 'rxjs';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { checkClientError } from '../checkers/errors.js';
import { checkRead, hasKnownPath, type ExpectedFile } from '../checkers/files.js';
import { Violation } from '../checkers/violation.js';

/** Matches the `target` of a bit flip in a replica's data file, and captures the host. */
const DAMAGED_BYTES = /^(\w+):data\/blk_\d+@/;

/** After each pause, reads one of the writers' files, whether it is open or not. */
export async function read(
  cluster: SimulatedCluster,
  files: readonly ExpectedFile[],
  pausesMs: readonly number[],
): Promise<void> {
  const random = cluster.sim.random.fork('reader');
  const { hdfs } = cluster.client({ host: 'reader' });
  for (const pauseMs of pausesMs) {
    await cluster.sleep(pauseMs);
    const known = files.filter(hasKnownPath);
    if (known.length > 0) await readOne(cluster, hdfs, random.pick(known));
  }
}

/**
 * Reads every file from the node whose replica was just corrupted. A reader on another node would
 * rarely find the corruption before the block scanner does. The result never resolves; it rejects
 * with a {@link Violation}.
 */
export function readAfterDamage(
  cluster: SimulatedCluster,
  files: readonly ExpectedFile[],
): Promise<never> {
  const reads$ = cluster.events$.pipe(
    mergeMap((event) => ('target' in event && DAMAGED_BYTES.exec(event.target)?.slice(1)) || []),
    filter((host) => cluster.isUp(host)),
    mergeMap((host) => {
      const { hdfs } = cluster.client({ host });
      return Promise.all(files.filter(hasKnownPath).map((file) => readOne(cluster, hdfs, file)));
    }),
  );
  return lastValueFrom(reads$.pipe(ignoreElements()));
}

async function readOne(
  cluster: SimulatedCluster,
  hdfs: HdfsClient,
  file: ExpectedFile,
): Promise<void> {
  const { paths } = file;
  await checkRead(hdfs, paths[0]!, file).catch((error: unknown) => {
    if (!hasCode(error, 'NOT_FOUND')) checkClientError(cluster, error, 'a reader');
    else if (file.paths === paths) throw new Violation('names', `${paths[0]} is missing.`);
  });
}
