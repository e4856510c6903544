import type { MapCompletion } from '@howdah/contracts';
import { pullEach } from '@howdah/flow';
import {
  auditTime,
  BehaviorSubject,
  catchError,
  defer,
  EMPTY,
  filter,
  lastValueFrom,
  map,
  merge,
  mergeMap,
  of,
  race,
  repeat,
  Subject,
  take,
  tap,
  throwError,
  timer,
  type Observable,
} from 'rxjs';
import type { Merger, Segment } from '../sort/merger.js';
import { UPDATE_MS } from '../task/reporter.js';
import type { Task } from '../task/task.js';
import { copyMapOutput, FetchFailure } from './copier.js';
import { MergeManager } from './merge-manager.js';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;

/** One map's output, as a reduce knows it. */
interface Wanted {
  /** The last news of where it is. */
  where: MapCompletion;
  /** How often copying it has failed since. */
  failures: number;
}

/**
 * The reduce side of the shuffle. Copying starts with the first finished map, and merging runs
 * beside it:
 *
 * ```text
 *                   +-> copier -+-> memory --(memory to memory)--+
 * finished maps --+-+-> copier -+      \------ memory to disk    |
 *                 | +-> copier -+-> disk <-------/               +--> segments for the last merge
 *                 +-- failed <--+     \------- disk to disk -----+
 * ```
 */
export async function shuffle(task: Task, merger: Merger): Promise<Segment[]> {
  const { local, reporter, clock } = task;
  const merges = new MergeManager(task, merger);
  const copiedMaps$ = new BehaviorSubject(0);
  reporter.enter('SHUFFLE', () => copiedMaps$.value / local.maps / 3);
  // The wait for the next map may be long, and nothing else would tell of the copies before it.
  const telling = copiedMaps$.pipe(auditTime(UPDATE_MS, clock)).subscribe(() => reporter.send());

  const copies$ = copyAll(task, merges).pipe(
    take(local.maps),
    tap({
      next(segment) {
        copiedMaps$.next(copiedMaps$.value + 1);
        if (segment) merges.add(segment);
      },
      complete: () => merges.endCopying(),
    }),
  );
  const memoryMerges$ = pullEach(merges.memoryMerges(), (run) => run());
  const diskMerges$ = pullEach(merges.diskMerges(), (run) => run());
  await lastValueFrom(merge(copies$, memoryMerges$, diskMerges$)).finally(() =>
    telling.unsubscribe(),
  );

  reporter.report({ type: 'shuffle.ended' });
  reporter.enter('SORT', () => 1 / 3);
  return merges.finish();
}

/**
 * Each map's segment, once; `undefined` for a map that was given up. The queue before the copiers
 * holds at most one notice for each map.
 */
function copyAll(task: Task, merges: MergeManager): Observable<Segment | undefined> {
  const { umbilical, settings, clock, signal } = task;
  const wanted = new Map<number, Wanted>();
  const moved$ = new Subject<Wanted>();
  const failed$ = new Subject<Wanted>();

  const fresh$ = finishedMaps(task).pipe(
    mergeMap((where) => {
      const known = wanted.get(where.map);
      if (known) moved$.next(Object.assign(known, { where, failures: 0 }));
      else wanted.set(where.map, { where, failures: 0 });
      return known ? [] : [wanted.get(where.map)!];
    }),
  );
  // A copy is tried again after a while, or as soon as its map has run again elsewhere.
  const again$ = failed$.pipe(
    mergeMap((output) => {
      const delayMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** output.failures++);
      const hasMoved$ = moved$.pipe(filter((moved) => moved === output));
      return race(timer(delayMs, clock), hasMoved$).pipe(
        take(1),
        map(() => output),
      );
    }),
  );
  function copy(output: Wanted): Observable<Segment | undefined> {
    const { where } = output;
    if (where.address === undefined) return of(undefined);
    return defer(() => copyMapOutput(task, merges, where)).pipe(
      catchError((error: unknown) => {
        if (signal.aborted || !(error instanceof FetchFailure)) return throwError(() => error);
        umbilical.fetchFailed(where.attempt, error.message);
        failed$.next(output);
        return EMPTY;
      }),
    );
  }
  return merge(again$, fresh$).pipe(mergeMap(copy, settings.parallelCopies));
}

function finishedMaps({ umbilical, reporter }: Task): Observable<MapCompletion> {
  let seen = 0;
  return defer(() => umbilical.mapCompletions(seen)).pipe(
    tap(({ length: maps }) => {
      seen += maps;
      if (maps > 0) reporter.report({ type: 'shuffle.notified', maps });
    }),
    repeat(),
    mergeMap((completions) => completions),
    filter(({ isObsolete }) => !isObsolete),
  );
}
