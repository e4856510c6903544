import type { AttemptId, Slots, TaskType } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { HeartbeatResponse, TrackerProfile } from '../protocols.js';
import { Silence } from '../silence.js';
import type { AttemptInProgress } from './job/attempt-in-progress.js';

/** One TaskTracker, as the JobTracker knows it. */
export class Tracker {
  /** Its host. */
  readonly host: string;
  /** The attempts that hold its slots. */
  readonly attempts = new Map<AttemptId, AttemptInProgress>();
  /** The time since its last heartbeat. */
  readonly silence: Silence;
  /** Rung when it should not wait for its next heartbeat. */
  readonly bell = new Signal();
  /** Whether the bell has rung since it last heard. */
  hasOrders = false;
  /** When its last heartbeat came. */
  lastHeardMs = 0;
  /** Kept in case it is lost on the way. */
  lastResponse: HeartbeatResponse = { responseId: 0, actions: [] };
  /** Whether it is to get no tasks. */
  isBlacklisted = false;

  constructor(
    /** What it says of itself. */
    readonly profile: TrackerProfile,
    expiryMs: number,
  ) {
    this.host = profile.host;
    this.silence = new Silence(expiryMs);
  }

  /** Its slots of one type. */
  slots(type: TaskType): Slots {
    const total = this.profile.slots[type];
    const attempts = [...this.attempts.values()].filter(({ task }) => task.type === type);
    return { total, free: attempts.reduce((free, { slots }) => free - slots, total) };
  }

  /** Asks it for a heartbeat now. */
  ring(): void {
    this.hasOrders = true;
    this.bell.notify();
  }
}

/** The live TaskTrackers, one to a host. */
export class Trackers {
  /** The last word of every host that has ever joined: what the cluster has when all is well. */
  readonly everSeen = new Map<string, TrackerProfile>();
  /** The blacklisted ones, as of the last {@link recount}. */
  blacklisted: readonly Tracker[] = [];
  /** The others. */
  usable: readonly Tracker[] = [];

  private readonly byHost = new Map<string, Tracker>();
  private readonly usableSlots = { map: 0, reduce: 0 };

  /** The one on `host`. */
  get(host: string): Tracker | undefined {
    return this.byHost.get(host);
  }

  /** All of them, in the order in which they joined. */
  all(): Tracker[] {
    return [...this.byHost.values()];
  }

  /** How many slots of a type the usable ones have together. */
  slots(type: TaskType): number {
    return this.usableSlots[type];
  }

  /** Adds a tracker on a host that has none. */
  add(tracker: Tracker): void {
    this.byHost.set(tracker.host, tracker);
    this.everSeen.set(tracker.host, tracker.profile);
  }

  /** Forgets a tracker. */
  remove({ host }: Tracker): void {
    this.byHost.delete(host);
  }

  /** Brings the totals up to date, so that no heartbeat has to add them up. */
  recount(): void {
    this.blacklisted = this.all().filter(({ isBlacklisted }) => isBlacklisted);
    this.usable = this.all().filter(({ isBlacklisted }) => !isBlacklisted);
    for (const type of ['map', 'reduce'] as const) {
      this.usableSlots[type] = this.usable.reduce(
        (sum, { profile }) => sum + profile.slots[type],
        0,
      );
    }
  }

  /** Asks each for a heartbeat now. */
  ringAll(): void {
    for (const tracker of this.byHost.values()) tracker.ring();
  }
}
