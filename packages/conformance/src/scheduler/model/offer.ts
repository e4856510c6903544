import type {
  AttemptView,
  Candidate,
  JobView,
  Locality,
  SchedulerView,
  Slots,
  TaskType,
} from '@howdah/contracts';
import type { ModelJob, ModelAttempt, ModelTask } from './job.js';
import { rackOf, type ModelTracker } from './trackers.js';

const NEAREST_FIRST: readonly Locality[] = ['node-local', 'rack-local', 'off-switch'];

/** What the scheduler may do at one heartbeat. As in a real JobTracker, its lists are generators. */
export class Offer {
  /** How many candidates the scheduler has read. */
  candidatesRead = 0;

  /**
   * @param jobs - Those that are in the view.
   * @param usable - The trackers whose slots count as the cluster's.
   * @param attempts - All that hold slots on those trackers, for whatever job.
   */
  constructor(
    readonly jobs: readonly ModelJob[],
    private readonly tracker: ModelTracker,
    private readonly usable: readonly ModelTracker[],
    private readonly attempts: readonly ModelAttempt[],
  ) {}

  /** The asking tracker's slots of one type. */
  slots(type: TaskType): Slots {
    return this.slotsOf(type, this.tracker.slots[type], this.tracker.node);
  }

  /** A view that is made of new objects, so that a change to it has no effect here. */
  view(nowMs: number): SchedulerView {
    const { host, rack } = this.tracker;
    const ofCluster = (type: TaskType): Slots =>
      this.slotsOf(type, totalSlots(this.usable, type), undefined);
    return {
      nowMs,
      tracker: { host, rack, slots: { map: this.slots('map'), reduce: this.slots('reduce') } },
      trackerCount: this.usable.length,
      clusterSlots: { map: ofCluster('map'), reduce: ofCluster('reduce') },
      jobs: this.jobs.map((job) => this.jobView(job)),
    };
  }

  /** A task as `candidates` gives it, if it may start on the asking tracker. */
  candidateOf(task: ModelTask): Candidate | undefined {
    const { job, type, attemptCount } = task;
    if (!job.isOpen(type) || !job.fitsOn(type, this.tracker)) return undefined;
    const isRetry = job.sets[type].retries.has(task);
    const isSpeculative = attemptCount > 0 && !isRetry;
    if (isRetry ? !this.mayRetry(task) : isSpeculative && !this.maySpeculate(task))
      return undefined;
    return { task: task.id, locality: this.localityOf(task), isSpeculative, isRetry };
  }

  private slotsOf(type: TaskType, total: number, onNode: number | undefined): Slots {
    let free = total;
    for (const { task, node } of this.attempts) {
      if (task.type === type && node === (onNode ?? node)) free -= task.job.sets[type].slotsEach;
    }
    return { total, free };
  }

  private jobView(job: ModelJob): JobView {
    const { id, user, queue, priority, submittedMs, conf, tasks } = job.profile();
    const candidates = (type: TaskType): Iterable<Candidate> => this.candidates(job, type);
    const runningAttempts = (type: TaskType): Iterable<AttemptView> => listAttempts(job, type);
    return { id, user, queue, priority, submittedMs, conf, tasks, candidates, runningAttempts };
  }

  private *candidates(job: ModelJob, type: TaskType): Generator<Candidate> {
    if (!job.isOpen(type) || !job.fitsOn(type, this.tracker)) return;
    for (const task of this.bestFirst(job, type)) {
      const candidate = this.candidateOf(task);
      if (!candidate) continue;
      this.candidatesRead++;
      yield candidate;
    }
  }

  private *bestFirst(job: ModelJob, type: TaskType): Generator<ModelTask> {
    const set = job.sets[type];
    yield* set.retries;
    if (type === 'map' && Array.isArray(job.description.inputOn)) {
      const tasks = [...set.newTasks()];
      for (const near of NEAREST_FIRST) yield* tasks.filter((one) => this.localityOf(one) === near);
    } else yield* set.newTasks();
    for (const { task } of job.stragglers(type)) yield task;
  }

  /** A task returns to a node only after it has failed on all the others. */
  private mayRetry({ job, type, failedOn }: ModelTask): boolean {
    if (!failedOn.includes(this.tracker.node)) return true;
    return this.usable.every((other) => failedOn.includes(other.node) || !job.fitsOn(type, other));
  }

  private maySpeculate(task: ModelTask): boolean {
    const stragglers = task.job.stragglers(task.type);
    return stragglers.some((slow) => slow.task === task && slow.node !== this.tracker.node);
  }

  private localityOf({ job, type, index }: ModelTask): Locality {
    const { inputOn } = job.description;
    if (inputOn === undefined || type === 'reduce') return 'anywhere';
    const node = typeof inputOn === 'number' ? inputOn : inputOn[index % inputOn.length]!;
    if (node === this.tracker.node) return 'node-local';
    return rackOf(node) === this.tracker.rack ? 'rack-local' : 'off-switch';
  }
}

/** How many slots of one type some trackers have together. */
export function totalSlots(trackers: readonly ModelTracker[], type: TaskType): number {
  return trackers.reduce((sum, { slots }) => sum + slots[type], 0);
}

function* listAttempts(job: ModelJob, type: TaskType): Generator<AttemptView> {
  for (const { attempt, host, startedMs, stoppedMs } of job.sets[type].running) {
    if (stoppedMs === undefined) yield { attempt, host, startedMs };
  }
}
