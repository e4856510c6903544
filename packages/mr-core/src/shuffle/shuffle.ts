import type { Clock, MapCompletion } from '@howdah/contracts';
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
import { copyMapOutput, FetchFailure, type CopyingTask, type Memory } from './copier.js';
import { MergeManager } from './merge-manager.js';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;

/** A map whose output this reduce needs. */
interface KnownMap {
  /** The latest report of where its output is. */
  completion: MapCompletion;
  /** How many copies have failed since that report. */
  failures: number;
}

/** How {@link copyEachMap} copies. */
export interface CopyOptions<Copied> {
  /** Copies one map's output. After a {@link FetchFailure} it is called again. */
  readonly copy: (completion: MapCompletion) => Observable<Copied>;
  readonly onFetchFailure: (completion: MapCompletion, failure: FetchFailure) => void;
  /** How many copies may run at once. */
  readonly parallelCopies: number;
  readonly clock: Clock;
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
  const merges = new MergeManager(task, merger);
  const copies$ = copySegments(task, merges).pipe(
    tap({
      next: (segment) => segment && merges.add(segment),
      complete: () => merges.endCopying(),
    }),
  );
  const memoryMerges$ = pullEach(merges.memoryMerges(), (run) => run());
  const diskMerges$ = pullEach(merges.diskMerges(), (run) => run());
  await lastValueFrom(merge(copies$, memoryMerges$, diskMerges$));

  task.reporter.report({ type: 'shuffle.ended' });
  task.reporter.enter('SORT', () => 1 / 3);
  return merges.finish();
}

/** The copy phase. It emits once for each of the job's maps: this reduce's segment, if the map has output. */
export function copySegments(task: CopyingTask, memory: Memory): Observable<Segment | undefined> {
  const { local, reporter, clock, umbilical, settings, signal } = task;
  const copiedMaps$ = new BehaviorSubject(0);
  reporter.enter('SHUFFLE', () => copiedMaps$.value / local.maps / 3);
  // The wait for the next map may be long, and nothing else would report the copies before it.
  const reporting = copiedMaps$.pipe(auditTime(UPDATE_MS, clock)).subscribe(() => reporter.send());

  return copyEachMap(finishedMaps(task), {
    // A map with no address has failed, in a job that allows some failures. It has no output.
    copy: (completion) =>
      completion.address === undefined
        ? of(undefined)
        : defer(() => copyMapOutput(task, memory, completion)),
    onFetchFailure({ attempt }, { message }) {
      // A copy also fails when this attempt is killed, and that must not count against the map.
      signal.throwIfAborted();
      umbilical.fetchFailed(attempt, message);
    },
    parallelCopies: settings.parallelCopies,
    clock,
  }).pipe(
    take(local.maps),
    tap({
      next: () => copiedMaps$.next(copiedMaps$.value + 1),
      finalize: () => reporting.unsubscribe(),
    }),
  );
}

/**
 * Copies each map's output once. A failed copy is retried after a delay that doubles, from 250 ms up
 * to 4 s, or as soon as the map has run again elsewhere. The queue before the copiers holds at most
 * one item for each map.
 */
export function copyEachMap<Copied>(
  finishedMaps$: Observable<MapCompletion>,
  { copy, onFetchFailure, parallelCopies, clock }: CopyOptions<Copied>,
): Observable<Copied> {
  const knownMaps = new Map<number, KnownMap>();
  const moved$ = new Subject<KnownMap>();
  const failed$ = new Subject<KnownMap>();

  const newMaps$ = finishedMaps$.pipe(
    mergeMap((completion) => {
      const known = knownMaps.get(completion.map);
      if (known) {
        moved$.next(Object.assign(known, { completion, failures: 0 }));
        return EMPTY;
      }
      const added = { completion, failures: 0 };
      knownMaps.set(completion.map, added);
      return of(added);
    }),
  );
  const retries$ = failed$.pipe(
    mergeMap((known) => {
      const delayMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** known.failures++);
      const hasMoved$ = moved$.pipe(filter((moved) => moved === known));
      return race(timer(delayMs, clock), hasMoved$).pipe(
        take(1),
        map(() => known),
      );
    }),
  );
  function tryCopy(known: KnownMap): Observable<Copied> {
    const { completion } = known;
    return copy(completion).pipe(
      catchError((error: unknown) => {
        if (!(error instanceof FetchFailure)) return throwError(() => error);
        onFetchFailure(completion, error);
        failed$.next(known);
        return EMPTY;
      }),
    );
  }
  return merge(retries$, newMaps$).pipe(mergeMap(tryCopy, parallelCopies));
}

/** Asks the TaskTracker, again and again, which maps have finished since it last asked. */
function finishedMaps({ umbilical, reporter }: CopyingTask): Observable<MapCompletion> {
  let seen = 0;
  return defer(() => umbilical.mapCompletions(seen)).pipe(
    tap((completions) => {
      seen += completions.length;
      // A map that had to run again is listed several times.
      const usable = completions.filter(({ isObsolete }) => !isObsolete);
      const maps = new Set(usable.map((one) => one.map)).size;
      if (maps > 0) reporter.report({ type: 'shuffle.notified', maps });
    }),
    repeat(),
    mergeMap((completions) => completions),
    filter(({ isObsolete }) => !isObsolete),
  );
}
