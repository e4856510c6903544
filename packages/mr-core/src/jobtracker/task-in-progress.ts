import type {
  Address,
  AttemptId,
  Locality,
  NodeLocation,
  TaskId,
  TaskSpec,
  TaskType,
} from '@howdah/contracts';
import { attemptId, jobOf } from '../ids.js';
import type { LocatedSplit } from '../job-files.js';
import type { AttemptReport } from '../protocols.js';

/** One try at a task, as the JobTracker knows it. */
export interface AttemptInProgress {
  /** Its id. */
  readonly attempt: AttemptId;
  /** Its task. */
  readonly task: TaskInProgress;
  /** Where it runs. */
  readonly host: string;
  /** Where its output is served. */
  readonly address: Address;
  /** When it was handed out. */
  readonly startedMs: number;
  /** What its tracker last said of it. */
  report: AttemptReport;
  /** Whether it is to be killed. */
  isDoomed: boolean;
}

/** One map or reduce, over all its attempts. */
export class TaskInProgress {
  /** The attempts that hold slots. */
  readonly live = new Set<AttemptInProgress>();
  /** The hosts on which it has failed. */
  readonly failedOn = new Set<string>();
  /** How many attempts have failed. */
  failures = 0;
  /** The one attempt that may commit. */
  committer?: AttemptInProgress;
  private attemptCount = 0;

  constructor(
    /** Its id. */
    readonly id: TaskId,
    /** Map or reduce. */
    readonly type: TaskType,
    /** Its number among the job's tasks of that type. */
    readonly partition: number,
    /** A map's input. */
    readonly split?: LocatedSplit,
  ) {}

  /** How near its input is to `node`. */
  localityTo(node: NodeLocation): Locality {
    const nodes = this.split?.nodes ?? [];
    if (nodes.length === 0) return 'anywhere';
    if (nodes.some(({ host }) => host === node.host)) return 'node-local';
    return nodes.some(({ rack }) => rack === node.rack) ? 'rack-local' : 'off-switch';
  }

  /** The fault may be the machine's, so it returns to one only after failing on all `hosts`. */
  mayRunOn(host: string, hosts: Iterable<string>): boolean {
    return !this.failedOn.has(host) || [...hosts].every((other) => this.failedOn.has(other));
  }

  /** Records a new attempt on a tracker. */
  start(host: string, address: Address, nowMs: number): AttemptInProgress {
    const attempt = attemptId(this.id, this.attemptCount++);
    const started: AttemptInProgress = {
      attempt,
      task: this,
      host,
      address,
      startedMs: nowMs,
      report: {
        attempt,
        state: 'RUNNING',
        phase: 'STARTING',
        progress: 0,
        message: '',
        counters: [],
      },
      isDoomed: false,
    };
    this.live.add(started);
    return started;
  }

  /** Lets `attempt` commit if no other has been allowed to, and tells whether it just did. */
  grantCommit(attempt: AttemptInProgress): boolean {
    if (this.committer || attempt.isDoomed) return false;
    this.committer = attempt;
    return true;
  }

  /** Records the end of an attempt. */
  end(attempt: AttemptInProgress): void {
    this.live.delete(attempt);
    if (attempt.report.state === 'SUCCEEDED') return;
    if (this.committer === attempt) this.committer = undefined;
    if (attempt.report.state === 'FAILED') {
      this.failures++;
      this.failedOn.add(attempt.host);
    }
  }

  /** What a tracker needs to run an attempt. */
  specOf(attempt: AttemptId): TaskSpec {
    const common = { job: jobOf(attempt), attempt, partition: this.partition };
    if (!this.split) return { ...common, type: 'reduce' };
    const { file, offset, sizeBytes, inputName } = this.split;
    return { ...common, type: 'map', split: { file, offset, sizeBytes, inputName } };
  }
}
