import type {
  AttemptView,
  Candidate,
  JobProfile,
  JobView,
  Locality,
  Priority,
  TaskCounts,
  TaskType,
  TrackerView,
} from '@howdah/contracts';

/** The description of a model job. Only `maps` is required. */
export interface JobDescription {
  readonly maps: number;
  readonly reduces?: number;
  readonly user?: string;
  readonly queue?: string;
  /** Its `mapred.fairscheduler.pool`. */
  readonly pool?: string;
  readonly priority?: Priority;
  readonly slotsEach?: number;
  /** The node that holds all its input. Without it every node is equally near. */
  readonly inputOn?: number;
  /** A node on which it may not run. */
  readonly excludedNode?: number;
  /** How long each task works. Without it they never end. */
  readonly taskMs?: number;
  /** Whether each of its running maps may get a speculative attempt. */
  readonly isSlow?: boolean;
}

/** One task of a {@link ModelJob}. */
export interface ModelTask {
  readonly id: string;
  readonly job: ModelJob;
  readonly type: TaskType;
  attemptCount: number;
  /** Where it succeeded. */
  doneOn?: string;
}

/** An attempt that holds slots. */
export interface ModelAttempt extends AttemptView {
  readonly task: ModelTask;
  /** Once preempted: when it will have stopped. It holds its slots until then. */
  stoppedMs?: number;
}

/** The host of node `number`, from 1. */
export const hostOf = (number: number): string => `node${number}`;

/** Odd nodes are on one rack, and even ones on another. */
export const rackOf = (number: number): string => `/rack${2 - (number % 2)}`;

/** A job of the model JobTracker. */
export class ModelJob {
  readonly id: string;
  readonly user: string;
  readonly slotsEach: number;
  readonly tasks: Readonly<Record<TaskType, readonly ModelTask[]>>;
  /** The tasks that wait for a slot. */
  readonly pending: Readonly<Record<TaskType, Set<ModelTask>>>;
  /** Oldest first. */
  readonly attempts = new Set<ModelAttempt>();

  constructor(
    readonly description: JobDescription,
    number: number,
    readonly submittedMs: number,
  ) {
    const name = `202601010000_${String(number).padStart(4, '0')}`;
    const tasksOf = (type: TaskType, length: number): ModelTask[] =>
      Array.from({ length }, (_, index) => {
        const id = `task_${name}_${type[0]}_${String(index).padStart(6, '0')}`;
        return { id, job: this, type, attemptCount: 0 };
      });
    this.id = `job_${name}`;
    this.user = description.user ?? 'ann';
    this.slotsEach = description.slotsEach ?? 1;
    this.tasks = {
      map: tasksOf('map', description.maps),
      reduce: tasksOf('reduce', description.reduces ?? 0),
    };
    this.pending = { map: new Set(this.tasks.map), reduce: new Set(this.tasks.reduce) };
  }

  /** Its attempts of one type that hold slots. */
  running(type: TaskType = 'map'): ModelAttempt[] {
    return [...this.attempts].filter(({ task }) => task.type === type);
  }

  /** How many of its tasks of one type have succeeded. */
  finished(type: TaskType): number {
    return this.tasks[type].reduce((count, task) => count + (task.doneOn ? 1 : 0), 0);
  }

  /** Whether all its tasks have succeeded. */
  get isDone(): boolean {
    return (
      this.finished('map') + this.finished('reduce') ===
      this.tasks.map.length + this.tasks.reduce.length
    );
  }

  /** The job as `checkJobSubmission` sees it. */
  profile(): JobProfile {
    const { id, user, submittedMs, slotsEach } = this;
    const { queue = 'default', priority = 'NORMAL', pool } = this.description;
    const counts = (type: TaskType): TaskCounts => ({
      total: this.tasks[type].length,
      finished: this.finished(type),
      running: this.running(type).length,
      runnable: this.isOpen(type) ? this.pending[type].size + this.stragglers(type).length : 0,
      slotsEach,
    });
    const conf: JobProfile['conf'] = pool ? { 'mapred.fairscheduler.pool': pool } : {};
    const tasks = { map: counts('map'), reduce: counts('reduce') };
    return { id, user, queue, priority, submittedMs, conf, tasks };
  }

  /** The job as `assign` sees it. */
  view(tracker: TrackerView): JobView {
    return Object.assign(this.profile(), {
      candidates: (type: TaskType) => this.candidates(type, tracker),
      runningAttempts: (type: TaskType) =>
        this.running(type)
          .filter(({ stoppedMs }) => stoppedMs === undefined)
          .map(({ attempt, host, startedMs }) => ({ attempt, host, startedMs })),
    });
  }

  /** The tasks that may start on `tracker`, the best first. */
  *candidates(type: TaskType, tracker: TrackerView): Generator<Candidate> {
    const { excludedNode = 0 } = this.description;
    if (!this.isOpen(type) || tracker.host === hostOf(excludedNode)) return;
    if (this.slotsEach > tracker.slots[type].total) return;
    const locality = type === 'map' ? this.localityTo(tracker) : 'anywhere';
    for (const isRetry of [true, false]) {
      for (const { id, attemptCount } of this.pending[type]) {
        if (attemptCount > 0 === isRetry) yield { task: id, locality, isRetry };
      }
    }
    for (const { task, host } of this.stragglers(type)) {
      if (host !== tracker.host) yield { task: task.id, locality, isSpeculative: true };
    }
  }

  /** Slow start: reduces wait until a map has finished. */
  private isOpen(type: TaskType): boolean {
    return type === 'map' || this.finished('map') > 0;
  }

  private stragglers(type: TaskType): ModelAttempt[] {
    if (!this.description.isSlow || type === 'reduce') return [];
    return this.running().filter(
      ({ task, stoppedMs }) => task.attemptCount === 1 && !task.doneOn && stoppedMs === undefined,
    );
  }

  private localityTo({ host, rack }: TrackerView): Locality {
    const { inputOn } = this.description;
    if (inputOn === undefined) return 'anywhere';
    if (host === hostOf(inputOn)) return 'node-local';
    return rack === rackOf(inputOn) ? 'rack-local' : 'off-switch';
  }
}
