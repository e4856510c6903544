import type { AttemptId, Slots, TaskType } from '@howdah/contracts';
import { Signal } from '@howdah/rpc';
import type { Heartbeat, HeartbeatResponse } from '../protocols.js';
import type { AttemptInProgress } from './task-in-progress.js';

/** One TaskTracker, as the JobTracker knows it. */
export class Tracker {
  /** The attempts that hold its slots. */
  readonly attempts = new Map<AttemptId, AttemptInProgress>();
  /** Rung when it should not wait for its next heartbeat. */
  readonly bell = new Signal();
  /** Whether the bell has rung since it last heard. */
  hasOrders = false;
  /** Kept in case it is lost on the way. */
  lastResponse: HeartbeatResponse = { responseId: 0, actions: [] };

  constructor(
    /** What it says of itself. */
    readonly profile: Heartbeat['tracker'],
  ) {}

  /** Its slots of one type. */
  slots(type: TaskType): Slots {
    const total = this.profile.slots[type];
    const taken = [...this.attempts.values()].filter(({ task }) => task.type === type).length;
    return { total, free: total - taken };
  }

  /** Asks it for a heartbeat now. */
  ring(): void {
    this.hasOrders = true;
    this.bell.notify();
  }
}

/** The live TaskTrackers, one to a host. */
export class Trackers {
  private readonly byHost = new Map<string, Tracker>();
  private readonly totalSlots = { map: 0, reduce: 0 };

  /** How many there are. */
  get size(): number {
    return this.byHost.size;
  }

  /** The one on `host`. */
  get(host: string): Tracker | undefined {
    return this.byHost.get(host);
  }

  /** Their hosts. */
  hosts(): Iterable<string> {
    return this.byHost.keys();
  }

  /** How many slots of a type they have together. */
  slots(type: TaskType): number {
    return this.totalSlots[type];
  }

  /** Adds a tracker on a host that has none. */
  add(profile: Heartbeat['tracker']): Tracker {
    const tracker = new Tracker(profile);
    this.byHost.set(profile.host, tracker);
    this.totalSlots.map += profile.slots.map;
    this.totalSlots.reduce += profile.slots.reduce;
    return tracker;
  }

  /** Forgets a tracker. */
  remove({ profile }: Tracker): void {
    this.byHost.delete(profile.host);
    this.totalSlots.map -= profile.slots.map;
    this.totalSlots.reduce -= profile.slots.reduce;
  }

  /** Asks each for a heartbeat now. */
  ringAll(): void {
    for (const tracker of this.byHost.values()) tracker.ring();
  }
}
