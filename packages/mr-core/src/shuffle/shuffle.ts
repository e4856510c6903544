import type { MapCompletion } from '@howdah/contracts';
import { pullEach } from '@howdah/rpc';
import { from, lastValueFrom, merge, mergeMap, tap } from 'rxjs';
import type { Merger, Segment } from '../sort/merger.js';
import type { Task } from '../task/task.js';
import { copyMapOutput } from './copier.js';
import { MergeManager } from './merge-manager.js';

/**
 * The reduce side of the shuffle. Copying starts with the first finished map, and merging runs
 * beside it:
 *
 * ```text
 *                   +-> copier -+-> memory --(memory to memory)--+
 * finished maps ----+-> copier -+      \------ memory to disk    |
 *                   +-> copier -+-> disk <-------/               +--> segments for the last merge
 *                                     \------- disk to disk -----+
 * ```
 */
export async function shuffle(task: Task, merger: Merger): Promise<Segment[]> {
  const { local, settings, reporter } = task;
  const merges = new MergeManager(task, merger);
  let copiedMaps = 0;
  reporter.enter('SHUFFLE', () => copiedMaps / local.maps / 3);

  // The queue before the copiers holds at most one small notice for each map.
  const copies$ = from(finishedMaps(task)).pipe(
    mergeMap((map) => copyMapOutput(task, merges, map), settings.parallelCopies),
    tap({
      next(segment) {
        copiedMaps++;
        merges.add(segment);
      },
      complete: () => merges.endCopying(),
    }),
  );
  const memoryMerges$ = pullEach(merges.memoryMerges(), (run) => run());
  const diskMerges$ = pullEach(merges.diskMerges(), (run) => run());
  await lastValueFrom(merge(copies$, memoryMerges$, diskMerges$));

  reporter.enter('SORT', () => 1 / 3);
  return merges.finish();
}

async function* finishedMaps({ umbilical, local }: Task): AsyncGenerator<MapCompletion, void> {
  for (let seen = 0; seen < local.maps;) {
    const completions = await umbilical.mapCompletions(seen);
    seen += completions.length;
    yield* completions;
  }
}
