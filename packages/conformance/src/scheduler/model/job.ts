import type { Configuration, JobProfile, Priority, TaskCounts, TaskType } from '@howdah/contracts';
import { ModelTaskSet, type ModelAttempt, type ModelTask } from './task-set.js';
import type { ModelTracker } from './trackers.js';

/** The description of a model job. Only `maps` is required. */
export interface JobDescription {
  readonly maps: number;
  readonly reduces?: number;
  readonly user?: string;
  readonly queue?: string;
  /** Its `mapred.fairscheduler.pool`. */
  readonly pool?: string;
  /** Its `mapred.job.name`. */
  readonly name?: string;
  readonly priority?: Priority;
  readonly slotsEach?: number;
  /** The slots that each reduce takes, if they differ. */
  readonly reduceSlotsEach?: number;
  /** The node that holds its input, or several that hold a block in turn. Without it, all are equally near. */
  readonly inputOn?: number | readonly number[];
  /** A node on which it may not run. */
  readonly excludedNode?: number;
  /** How long each task works. Without it they never end. */
  readonly taskMs?: number;
  /** Whether each of its running tasks may get a speculative attempt. */
  readonly isSlow?: boolean;
  /** The fraction of its maps that must finish before a reduce may start: 0.05 by default. */
  readonly slowStart?: number;
  /** How many attempts of each task fail. After four, the task is given up. */
  readonly failures?: number;
  /** How long a task that has failed is neither running nor runnable. */
  readonly backoffMs?: number;
  /** How long it takes from its submission until it is in the view. */
  readonly setUpMs?: number;
  /** If an earlier JobTracker accepted it: under which number, and how long ago. */
  readonly resumed?: { readonly number: number; readonly ageMs: number };
}

/** The two kinds of task. */
export const TASK_TYPES = ['map', 'reduce'] as const;

/** A job of the model JobTracker. */
export class ModelJob {
  readonly user: string;
  /** The slots that each map takes. */
  readonly slotsEach: number;
  readonly sets: Readonly<Record<TaskType, ModelTaskSet>>;
  /** The attempts of both types that hold slots, oldest first. */
  readonly attempts = new Set<ModelAttempt>();
  priority: Priority;
  /** A job that is killed leaves the view at once, but its attempts take time to stop. */
  isKilled = false;
  private readonly conf: Configuration;

  /** @param readyMs - When it enters the view, from the start of the cluster. */
  constructor(
    readonly description: JobDescription,
    readonly id: string,
    readonly submittedMs: number,
    readonly readyMs: number,
  ) {
    const { maps, reduces = 0, slotsEach = 1, reduceSlotsEach = slotsEach } = description;
    this.user = description.user ?? 'ann';
    this.priority = description.priority ?? 'NORMAL';
    this.slotsEach = slotsEach;
    this.sets = {
      map: new ModelTaskSet(this, 'map', maps, slotsEach),
      reduce: new ModelTaskSet(this, 'reduce', reduces, reduceSlotsEach),
    };
    const conf: Record<string, string> = {};
    if (description.pool !== undefined) conf['mapred.fairscheduler.pool'] = description.pool;
    if (description.name !== undefined) conf['mapred.job.name'] = description.name;
    this.conf = conf;
  }

  /** Whether all its tasks have finished. */
  get isDone(): boolean {
    return this.sets.map.isComplete && this.sets.reduce.isComplete;
  }

  /** Whether it is done or killed. */
  get isOver(): boolean {
    return this.isKilled || this.isDone;
  }

  /** Its attempts of one type that hold slots. */
  running(type: TaskType = 'map'): ModelAttempt[] {
    return [...this.sets[type].running];
  }

  /** How many slots of one type it holds. */
  held(type: TaskType = 'map'): number {
    return this.sets[type].running.size * this.sets[type].slotsEach;
  }

  /** Slow start: reduces wait until enough maps have finished. */
  isOpen(type: TaskType): boolean {
    const { maps, slowStart = 0.05 } = this.description;
    return type === 'map' || this.sets.map.finished >= Math.ceil(slowStart * maps);
  }

  /** Whether `tracker`, with nothing else to do, could run one of its tasks. */
  fitsOn(type: TaskType, { node, slots }: ModelTracker): boolean {
    return node !== this.description.excludedNode && this.sets[type].slotsEach <= slots[type];
  }

  /** The attempts whose tasks may get a speculative attempt. A reduce that waits for maps is not slow. */
  stragglers(type: TaskType): ModelAttempt[] {
    if (!this.description.isSlow || (type === 'reduce' && !this.sets.map.isComplete)) return [];
    return this.running(type).filter(
      ({ task, stoppedMs }) => task.attemptCount === 1 && stoppedMs === undefined,
    );
  }

  /** Its task with this id. */
  task(id: string): ModelTask | undefined {
    return this.sets.map.find(id) ?? this.sets.reduce.find(id);
  }

  /** The job as `checkJobSubmission` and `shares` see it. */
  profile(): JobProfile {
    const { id, user, priority, submittedMs, conf } = this;
    const tasks = { map: this.counts('map'), reduce: this.counts('reduce') };
    const { queue = 'default' } = this.description;
    return { id, user, queue, priority, submittedMs, conf, tasks };
  }

  private counts(type: TaskType): TaskCounts {
    const { tasks, finished, running, pendingCount, slotsEach } = this.sets[type];
    const runnable = this.isOpen(type) ? pendingCount + this.stragglers(type).length : 0;
    return { total: tasks.length, finished, running: running.size, runnable, slotsEach };
  }
}
