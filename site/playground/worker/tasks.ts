import { jobOf, type AttemptState, type HowdahEvent, type TaskType } from '@howdah/contracts';
import {
  MAX_SHOWN,
  type NodeSnapshot,
  type Phase,
  type RunningTask,
  type Snapshot,
} from '../recording.js';
import { GUEST } from './setup.js';

const ENDINGS: Partial<Record<AttemptState, string>> = {
  SUCCEEDED: 'It succeeded.',
  FAILED: 'It failed.',
  KILLED: 'It was killed.',
};

/** A job that was submitted. */
export interface Job {
  /** Whether the guest submitted it. */
  readonly isGuest: boolean;
  readonly tasks: Readonly<Record<TaskType, number>>;
  readonly submittedMs: number;
  /** Whether it has succeeded or failed. */
  isOver: boolean;
  /** How long it took, if it succeeded. */
  tookMs?: number;
}

/** An attempt that was assigned. */
export interface Attempt {
  readonly job: Job;
  readonly type: TaskType;
  readonly number: number;
  /** Such as `M0` or `R2`. */
  readonly label: string;
  readonly host: string;
  /** `gone` if it failed, was killed, or its output was lost. */
  state: 'running' | 'succeeded' | 'gone';
  /** Whether its node has been down since it was assigned. */
  hasCrashed: boolean;
  /** What it is doing, in a word or two. */
  doing: string;
  /** How many map outputs it has fetched. */
  copies: number;
  readonly assignedMs: number;
  /** When it ended, or its node went down. */
  endedMs?: number;
  /** Whether it ever succeeded, even if its output was lost later. */
  hasSucceeded?: boolean;
  /** The scheduler's reason for assigning it. */
  readonly reason: string;
  /** What happened to it, in order. */
  readonly endings: string[];
}

/** Follows jobs and attempts, from the events of MapReduce. */
export class Tasks {
  private readonly attempts = new Map<string, Attempt>();

  /** By job id. */
  readonly jobs = new Map<string, Job>();
  /** How far the user's job has come. */
  phase: Phase = 'write';

  constructor(private readonly isUp: (host: string) => boolean) {}

  /** Which job of the user's chain was submitted last, counted from 0. */
  get stage(): number {
    return Math.max(0, [...this.jobs.values()].filter(({ isGuest }) => !isGuest).length - 1);
  }

  get(id: string): Attempt | undefined {
    return this.attempts.get(id);
  }

  of(job: Job): Attempt[] {
    return [...this.attempts.values()].filter((attempt) => attempt.job === job);
  }

  /** Every attempt, in the order of assignment. */
  all(): Attempt[] {
    return [...this.attempts.values()];
  }

  /** The data for the slots on a host's card. */
  on(host: string): Pick<NodeSnapshot, 'map' | 'reduce' | 'outputs'> {
    const here = [...this.attempts.values()].filter(
      (attempt) => attempt.host === host && !attempt.hasCrashed && !attempt.job.isOver,
    );
    const slot = (type: TaskType): RunningTask | undefined => {
      const attempt = here.findLast((one) => one.type === type && one.state === 'running');
      if (!attempt) return undefined;
      const { label, job, doing, number } = attempt;
      const partition = type === 'reduce' ? number : undefined;
      return { task: label, isGuest: job.isGuest, doing, partition };
    };
    const outputs = here
      .filter(({ type, state, job }) => type === 'map' && state === 'succeeded' && job.tasks.reduce)
      .map(({ label }) => label);
    return { map: slot('map'), reduce: slot('reduce'), outputs: outputs.slice(0, MAX_SHOWN) };
  }

  /** The data for the JobTracker's card: each user's latest job. */
  summary(): Snapshot['jobs'] {
    const latest = new Map([...this.jobs.values()].map((job) => [job.isGuest, job]));
    return [...latest.values()].map((job) => {
      const attempts = this.of(job);
      const progress = (type: TaskType): Snapshot['jobs'][number]['maps'] => {
        const tasks = (state: Attempt['state']): number =>
          new Set(
            attempts
              .filter((one) => one.type === type && one.state === state)
              .map(({ number }) => number),
          ).size;
        return { done: tasks('succeeded'), running: tasks('running'), all: job.tasks[type] };
      };
      return { isGuest: job.isGuest, maps: progress('map'), reduces: progress('reduce') };
    });
  }

  /** Updates the jobs and attempts from the next event. */
  apply(event: HowdahEvent): void {
    switch (event.type) {
      case 'job.submitted': {
        const tasks = { map: event.maps, reduce: event.reduces };
        const isGuest = event.user === GUEST;
        return void this.jobs.set(event.job, {
          isGuest,
          tasks,
          submittedMs: event.timeMs,
          isOver: false,
        });
      }
      case 'job.state': {
        const job = this.jobs.get(event.job);
        if (!job) return;
        job.isOver = event.state !== 'PREP' && event.state !== 'RUNNING';
        if (event.state === 'SUCCEEDED') job.tookMs = event.timeMs - job.submittedMs;
        if (job.isOver)
          for (const attempt of this.of(job)) cutShort(attempt, event, 'Its job ended.');
        return;
      }
      case 'job.resumed':
        for (const [id, attempt] of this.attempts) {
          if (jobOf(id) !== event.job) continue;
          attempt.state = 'gone';
          cutShort(attempt, event, 'The JobTracker restarted its job.');
        }
        return;
      case 'fault.injected':
        for (const attempt of this.attempts.values()) {
          attempt.hasCrashed ||= attempt.host === event.target;
          if (attempt.hasCrashed) cutShort(attempt, event, `You killed ${attempt.host}.`);
        }
        return;
      case 'attempt.assigned':
        return this.assign(event);
    }
    const attempt = 'attempt' in event && this.attempts.get(event.attempt);
    if (!attempt) return;
    switch (event.type) {
      case 'shuffle.notified':
      case 'shuffle.copied':
        if (event.type === 'shuffle.copied') attempt.copies++;
        attempt.doing = `has ${attempt.copies} of ${attempt.job.tasks.map}`;
        this.phase = 'shuffle';
        return;
      case 'shuffle.ended':
        attempt.doing = 'reducing';
        if (!this.of(attempt.job).some(isCopying)) this.phase = 'reduce';
        return;
      case 'attempt.ended':
        attempt.state = event.state === 'SUCCEEDED' ? 'succeeded' : 'gone';
        attempt.hasSucceeded ||= event.state === 'SUCCEEDED';
        attempt.endedMs ??= event.timeMs;
        attempt.endings.push(ENDINGS[event.state] ?? '', event.diagnostics ?? '');
        return;
      case 'map.output-lost':
      case 'reduce.outdated':
        attempt.endings.push('Later it had to run again.', event.reason);
        attempt.state = 'gone';
    }
  }

  private assign(event: Extract<HowdahEvent, { type: 'attempt.assigned' }>): void {
    const { attempt: id, host, timeMs: assignedMs, reason } = event;
    const job = this.jobs.get(jobOf(id));
    if (!job) return;
    const type = id.includes('_m_') ? 'map' : 'reduce';
    const number = Number(id.split('_')[4]);
    const label = `${type === 'map' ? 'M' : 'R'}${number}`;
    const doing = type === 'map' ? 'mapping' : 'starting';
    const attempt: Attempt = {
      job,
      type,
      number,
      label,
      host,
      state: 'running',
      // A node's last heartbeat can arrive after it was killed.
      hasCrashed: !this.isUp(host),
      doing,
      copies: 0,
      assignedMs,
      reason,
      endings: [],
    };
    this.attempts.set(id, attempt);
    if (attempt.hasCrashed) cutShort(attempt, event, `It never started, since ${host} was down.`);
    if (!job.isGuest && type === 'map') this.phase = 'map';
  }
}

function cutShort(attempt: Attempt, { timeMs }: HowdahEvent, why: string): void {
  if (attempt.endedMs !== undefined) return;
  attempt.endedMs = timeMs;
  attempt.endings.push(why);
}

function isCopying({ type, state, doing }: Attempt): boolean {
  return type === 'reduce' && state === 'running' && doing !== 'reducing';
}
