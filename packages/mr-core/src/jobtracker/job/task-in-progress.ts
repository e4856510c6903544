import {
  attemptId,
  invariant,
  jobOf,
  type AttemptId,
  type Locality,
  type NodeLocation,
  type TaskId,
  type TaskSpec,
  type TaskType,
} from '@howdah/contracts';
import type { LocatedSplit } from '../../job-files.js';
import { firstReport, type AttemptReport } from '../../protocols.js';
import type { Failure, Retries } from '../failures/retries.js';
import type { Tracker } from '../trackers.js';

/** After each restart of the JobTracker, a task's attempts are numbered from the next multiple of this. */
export const ATTEMPTS_PER_INCARNATION = 1000;

/** How an attempt ends when the JobTracker decides that, and not the attempt itself. */
export interface AttemptOutcome {
  /** A killed attempt never counts toward its task's limit. */
  readonly state: 'FAILED' | 'KILLED';
  /** The message that the job's user sees. */
  readonly reason: string;
  /** Set for a failure that is not the task's fault. */
  readonly cause?: Failure['cause'];
}

/** One execution of a task on one tracker, as the JobTracker knows it. */
export interface AttemptInProgress {
  readonly attempt: AttemptId;
  /** How many attempts its job had launched before it. */
  readonly sequence: number;
  readonly task: TaskInProgress;
  /** Where it runs. A map's output is served from there afterwards. */
  readonly tracker: Tracker;
  readonly locality: Locality;
  /** How many slots it holds: more than one if its job asks for more memory than a slot has. */
  readonly slots: number;
  /** When the JobTracker launched it, by the JobTracker's clock. */
  readonly startedMs: number;
  /** Its entry in the latest heartbeat. */
  report: AttemptReport;
  /** Whether it was given permission to commit, and so has files for the job's output. */
  mayCommit: boolean;
  /** Set once it is marked for kill: what it counts as when its tracker reports its end. */
  markedOutcome?: AttemptOutcome;
  /** For a map whose output is lost: how many attempts its job had launched by then. */
  lostAtSequence?: number;
  /** For a reduce: it may have copied map output that has been replaced, so it must not succeed. */
  isOutdated?: boolean;
}

/** One map or reduce, over all its attempts. */
export class TaskInProgress {
  /** The attempts that hold slots: two while a speculative attempt runs, and otherwise one at most. */
  readonly running = new Set<AttemptInProgress>();
  /** The successful attempt whose counters and files are used. A map keeps it while it runs again. */
  winner?: AttemptInProgress;
  attemptCount = 0;

  constructor(
    readonly id: TaskId,
    readonly type: TaskType,
    /** Its number among the job's tasks of that type, from 0. */
    readonly partition: number,
    readonly retries: Retries,
    /** A map's input. A reduce has none. */
    readonly split?: LocatedSplit,
  ) {}

  /** How near its input is to `node`. */
  localityTo(node: NodeLocation): Locality {
    const nodes = this.split?.nodes ?? [];
    if (nodes.length === 0) return 'anywhere';
    if (nodes.some(({ host }) => host === node.host)) return 'node-local';
    return nodes.some(({ rack }) => rack === node.rack) ? 'rack-local' : 'off-switch';
  }

  /** Records a new attempt. `restarts` is how often the JobTracker has restarted during its job. */
  start(
    launch: Pick<AttemptInProgress, 'tracker' | 'slots' | 'sequence' | 'startedMs'>,
    restarts: number,
  ): AttemptInProgress {
    invariant(this.running.size < 2, 'a task has at most one speculative attempt');
    const attempt = attemptId(this.id, restarts * ATTEMPTS_PER_INCARNATION + this.attemptCount++);
    const started: AttemptInProgress = {
      ...launch,
      attempt,
      task: this,
      locality: this.localityTo(launch.tracker.profile),
      report: firstReport(attempt),
      mayCommit: false,
    };
    this.running.add(started);
    return started;
  }

  /** Gives `attempt` permission to commit, unless a running attempt has it. Returns whether it did. */
  grantCommit(attempt: AttemptInProgress): boolean {
    invariant(this.running.has(attempt), 'only a running attempt asks to commit');
    const isGranted = [...this.running].some(({ mayCommit }) => mayCommit);
    if (attempt.markedOutcome || isGranted) return false;
    attempt.mayCommit = true;
    return true;
  }

  /** What a tracker needs to run an attempt. */
  specOf(attempt: AttemptId): TaskSpec {
    const { skipping } = this.retries;
    const common = { job: jobOf(attempt), attempt, partition: this.partition, skipping };
    if (!this.split) return { ...common, type: 'reduce' };
    const { file, fileVersion, offset, sizeBytes, inputName } = this.split;
    return { ...common, type: 'map', split: { file, fileVersion, offset, sizeBytes, inputName } };
  }
}
