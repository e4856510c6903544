/* The messages of a scheduler, and their answers. */
import type {
  AttemptView,
  Candidate,
  Decision,
  JobId,
  JobProfile,
  SchedulerView,
  Share,
  TaskType,
} from '@howdah/contracts';
import * as z from 'zod/mini';
import {
  byType,
  conf,
  count,
  envelope,
  location,
  maybe,
  milliseconds,
  priority,
  schemaOf,
  startMessage,
  text,
  type Seeded,
} from './common.js';

type ByType<T> = Readonly<Record<TaskType, T>>;

/** A `JobView` with lists in place of its methods. */
export interface ListedJob extends JobProfile {
  readonly candidates: ByType<readonly Candidate[]>;
  readonly runningAttempts: ByType<readonly AttemptView[]>;
}

type View = Omit<SchedulerView, 'jobs'> & { readonly jobs: readonly ListedJob[] };
type Submission = { readonly job: JobProfile; readonly others: readonly JobProfile[] };
type Sharing = { readonly jobs: readonly JobProfile[]; readonly clusterSlots: ByType<number> };
type ListedShare = Omit<Share, 'jobs'> & { readonly jobs: readonly JobId[] };

const slots = byType(z.object({ total: count, free: z.int() }));

const profile = z.object({
  id: text,
  user: text,
  queue: text,
  priority,
  submittedMs: milliseconds,
  conf,
  tasks: byType(
    z.object({ total: count, finished: count, running: count, runnable: count, slotsEach: count }),
  ),
});

const candidate = z.object({
  task: text,
  locality: z.enum(['node-local', 'rack-local', 'off-switch', 'anywhere']),
  isSpeculative: z.optional(z.boolean()),
  isRetry: z.optional(z.boolean()),
});

const listedJob = z.extend(profile, {
  candidates: byType(z.array(candidate)),
  runningAttempts: byType(
    z.array(z.object({ attempt: text, host: text, startedMs: milliseconds })),
  ),
});

const decision = schemaOf<Decision>()(
  z.discriminatedUnion('action', [
    z.object({ action: z.literal('launch'), task: text, reason: text }),
    z.object({ action: z.literal('preempt'), attempt: text, reason: text }),
  ]),
);

const share = schemaOf<ListedShare>()(
  z.object({ name: text, terms: text, jobs: z.array(text), slots: byType(z.number()) }),
);

/** Each message by its type. */
export const schedulerWire = {
  start: {
    message: startMessage(
      'scheduler',
      z.looseObject({
        heartbeatMs: z.optional(milliseconds),
        trackerExpiryMs: z.optional(milliseconds),
      }),
    ),
    answer: z.strictObject({
      capabilities: maybe(z.array(z.enum(['check-job', 'pool-of', 'shares']))),
      queues: maybe(z.array(text)),
    }),
    expected: '{}, or such as {"capabilities": ["check-job"], "queues": ["default"]}',
  },
  assign: {
    message: schemaOf<Seeded<'assign', View>>()(
      z.object({
        type: z.literal('assign'),
        ...envelope,
        tracker: z.object({ ...location, slots }),
        trackerCount: count,
        clusterSlots: slots,
        jobs: z.array(listedJob),
      }),
    ),
    answer: z.array(decision),
    expected:
      'a list of decisions, such as [] or [{"action": "launch", "task": "task_...", "reason": "it is next"}]',
  },
  'check-job': {
    message: schemaOf<Seeded<'check-job', Submission>>()(
      z.object({
        type: z.literal('check-job'),
        ...envelope,
        job: profile,
        others: z.array(profile),
      }),
    ),
    answer: z.strictObject({ refusal: maybe(text) }),
    expected: '{} to accept the job, or such as {"refusal": "The queue is full."}',
  },
  'pool-of': {
    message: schemaOf<Seeded<'pool-of', { readonly job: JobProfile }>>()(
      z.object({ type: z.literal('pool-of'), ...envelope, job: profile }),
    ),
    answer: z.strictObject({ pool: text }),
    expected: 'the name of a pool, such as {"pool": "labs"}',
  },
  shares: {
    message: schemaOf<Seeded<'shares', Sharing>>()(
      z.object({
        type: z.literal('shares'),
        ...envelope,
        jobs: z.array(profile),
        clusterSlots: byType(count),
      }),
    ),
    answer: z.array(share),
    expected: 'a list of shares, each with "name", "terms", "jobs" and "slots"',
  },
};
