import type { Writable } from 'node:stream';
import {
  auditTime,
  catchError,
  combineLatest,
  defer,
  filter,
  interval,
  map,
  merge,
  Observable,
  of,
  repeat,
  startWith,
  switchMap,
} from 'rxjs';
import {
  UPDATE_INTERVAL_MS,
  readUpdates,
  type Master,
  type MasterUpdate,
  type Update,
  type ActivityItem,
} from '../updates.js';
import { activityOf } from './activity.js';
import type { Site } from './site.js';

const MAX_NOTES = 20;
/** The events within this time cause one update. */
const BATCH_MS = 250;

/** Turns a master's events into updates, and adds those of the other master. */
export class UpdateFeed {
  private readonly forOwner: ActivityItem[] = [];
  private readonly forOthers: ActivityItem[] = [];

  constructor(
    private readonly site: Pick<Site, 'master' | 'owner' | 'events$' | 'locate' | 'relayToken'>,
  ) {
    site.events$.subscribe((event) => {
      const { item, isPrivate } = activityOf(event) ?? {};
      if (!item) return;
      for (const notes of isPrivate ? [this.forOwner] : [this.forOwner, this.forOthers]) {
        if (notes.push(item) > MAX_NOTES) notes.shift();
      }
    });
  }

  /** This daemon's updates, with the activity that `user` may see. */
  own(user: string): Observable<Update> {
    const { master, owner, events$ } = this.site;
    const notes = user === owner ? this.forOwner : this.forOthers;
    // A query may make the daemon read a file. Those events must not cause another query.
    const changes$ = events$.pipe(filter(({ source }) => source === master));
    return merge(changes$, interval(UPDATE_INTERVAL_MS)).pipe(
      auditTime(BATCH_MS),
      startWith(undefined),
      map(() => ({
        [master]: { state: 'live', asOfMs: Date.now(), notes } satisfies MasterUpdate,
      })),
    );
  }

  /** Both masters' updates. A browser has few connections to one server, so they share a stream. */
  both(user: string): Observable<Update> {
    const other = this.site.master === 'namenode' ? 'jobtracker' : 'namenode';
    return combineLatest([this.own(user), this.relay(other, user).pipe(startWith({}))]).pipe(
      map(([ours, theirs]) => ({ ...theirs, ...ours })),
    );
  }

  /** The other master's stream, requested on behalf of `user`. It reconnects whenever it ends. */
  private relay(master: Master, user: string): Observable<Update> {
    const without = (state: MasterUpdate['state']): Observable<Update> =>
      of({ [master]: { state, asOfMs: Date.now(), notes: [] } });
    return defer(() => this.site.locate(master)).pipe(
      switchMap((address) =>
        address
          ? follow(`http://${address}/pages/own-news`, this.site.relayToken(master, user))
          : without('unheard'),
      ),
      catchError(() => without('down')),
      repeat({ delay: UPDATE_INTERVAL_MS }),
    );
  }
}

function follow(url: string, key: string): Observable<Update> {
  return new Observable((subscriber) => {
    const stop = new AbortController();
    readUpdates(url, key, stop.signal, (update) => subscriber.next(update)).then(
      () => subscriber.complete(),
      (error: unknown) => subscriber.error(error),
    );
    return () => stop.abort();
  });
}

/** Writes updates until either side ends. A reader that is behind misses lines, so nothing queues up. */
export function writeUpdates(updates$: Observable<Update>, reader: Writable): void {
  if (reader.destroyed) return;
  const writing = updates$.pipe(filter(() => !reader.writableNeedDrain)).subscribe({
    next: (update) => reader.write(`${JSON.stringify(update)}\n`),
    complete: () => reader.end(),
  });
  reader.on('close', () => writing.unsubscribe());
}
