// What the worker sends to the page. A job runs in the same worker and can change the data, so the
// page uses it only after these schemas have checked it.
import * as z from 'zod/mini';
import { runDataSchema } from './data.js';
import { DAEMON_HOSTS, NODES } from './scenario.js';

/** The longest recording, as JSON. */
export const MAX_RECORDING_LENGTH = 24_000_000;
/** The most things of one kind that a host's card shows. */
export const MAX_SHOWN = 16;
/** The most notes, transfers or snapshots in a recording. */
export const MAX_ENTRIES = 40_000;
/** The most output that is shown, in characters and in files. */
export const MAX_OUTPUT = { length: 500_000, files: 100 };
/** The most lines of `console.log` that are shown. */
export const MAX_LOG_LINES = 500;
/** How often a worker tells the page that it still responds. */
export const PULSE_MS = 500;

/** The phases of a run, in order. */
export const PHASES = ['write', 'submit', 'map', 'shuffle', 'reduce', 'read', 'done'] as const;
/** The hosts that the page draws. */
export const HOSTS = ['client', ...DAEMON_HOSTS] as const;

const listUpTo = <T extends z.ZodMiniType>(most: number, item: T): z.ZodMiniArray<T> =>
  z.array(item).check(z.maxLength(most));
const textUpTo = (most: number): z.ZodMiniString<string> => z.string().check(z.maxLength(most));

const timeMs = z.number().check(z.gte(0), z.lte(3_600_000));
const count = z.int().check(z.gte(0));
/** Such as `B1` for a block of the input, `P0` for one of the output, `M1` or `R0` for a task. */
const label = z.string().check(z.regex(/^\w{1,8}$/));
/** A host, and perhaps the label of something on it. */
const anchor = z.object({ host: z.enum(HOSTS), part: z.optional(label) });

const transferSchema = z.object({
  kind: z.enum(['packet', 'ack', 'read', 'partition', 'call']),
  from: anchor,
  to: anchor,
  sentMs: timeMs,
  arrivedMs: timeMs,
  /** The block or the map that its bytes are from. */
  label: z.optional(label),
  /** The reducer that its bytes belong to. */
  partition: z.optional(count),
});

const replicaSchema = z.object({
  block: label,
  partition: z.optional(count),
  /** `damaged` is corrupt but not yet detected; `bad` is known to be corrupt or stale. */
  state: z.enum(['writing', 'stored', 'damaged', 'bad']),
  /** The fraction of it that has arrived. */
  share: z.number().check(z.gte(0), z.lte(1)),
});

const taskSchema = z.object({
  task: label,
  isGuest: z.boolean(),
  partition: z.optional(count),
  doing: textUpTo(40),
});

const nodeSchema = z.object({
  replicas: listUpTo(MAX_SHOWN, replicaSchema),
  map: z.optional(taskSchema),
  reduce: z.optional(taskSchema),
  /** The maps whose output waits here for the reducers. */
  outputs: listUpTo(MAX_SHOWN, label),
  /** Whether the NameNode has declared it dead. */
  isDead: z.boolean(),
});

const progress = z.object({ done: count, running: count, all: count });

const snapshotSchema = z.object({
  atMs: timeMs,
  phase: z.enum(PHASES),
  /** Which job of a chain was submitted last, counted from 0. */
  stage: count,
  down: listUpTo(DAEMON_HOSTS.length, z.enum(DAEMON_HOSTS)),
  nodes: z.record(z.enum(NODES), nodeSchema),
  /** How many packets of the text the client has handed to HDFS, and how many there are. */
  upload: z.object({ sent: count, all: count }),
  /** The hosts that the text's current block goes through. */
  pipeline: listUpTo(NODES.length + 1, anchor),
  /** Each block of the text, and how many good replicas the NameNode has been told of. */
  blocks: listUpTo(MAX_SHOWN, z.object({ block: label, replicas: count })),
  jobs: listUpTo(2, z.object({ isGuest: z.boolean(), maps: progress, reduces: progress })),
});

const noteSchema = z.object({
  atMs: timeMs,
  tone: z.enum(['hdfs', 'job', 'guest', 'fault', 'recovery']),
  what: textUpTo(300),
  why: textUpTo(1000),
});

const outcomeSchema = z.union([
  z.object({
    files: listUpTo(
      MAX_OUTPUT.files,
      z.object({ name: textUpTo(300), text: textUpTo(MAX_OUTPUT.length) }),
    ),
    isCut: z.boolean(),
  }),
  z.object({ error: textUpTo(5000) }),
]);

/** An attempt, from its assignment to its end. */
const spanSchema = z.object({
  task: label,
  host: z.enum(NODES),
  isGuest: z.boolean(),
  fromMs: timeMs,
  toMs: timeMs,
  hasSucceeded: z.boolean(),
  /** Why it ran on that host. */
  whyHere: textUpTo(1000),
  /** How it ended. */
  ending: textUpTo(1000),
});

const recordingSchema = z.object({
  lengthMs: timeMs,
  snapshots: listUpTo(MAX_ENTRIES, snapshotSchema).check(z.minLength(1)),
  transfers: listUpTo(MAX_ENTRIES, transferSchema),
  notes: listUpTo(MAX_ENTRIES, noteSchema),
  outcome: outcomeSchema,
  data: runDataSchema,
  spans: listUpTo(MAX_ENTRIES, spanSchema),
  /** Each job that succeeded, and how long after its submission. */
  successes: listUpTo(100, z.object({ isGuest: z.boolean(), tookMs: timeMs })),
  /** The number in `blk_<number>` of each block that has a label. */
  blockIds: listUpTo(MAX_ENTRIES, z.object({ block: label, id: z.number() })),
  /** The daemons' events, as a trace file, on the recording's clock. */
  trace: z.string(),
});

/** Checks the lines that a student's code printed. */
export const logSchema = z.optional(listUpTo(MAX_LOG_LINES + 1, textUpTo(1000)));

/** Checks a {@link RecordResult}. */
export const recordResultSchema = z.union([
  z.object({ recording: recordingSchema, log: logSchema }),
  z.object({ error: textUpTo(5000), log: logSchema }),
]);

/** The worker's answer: a recording, or the reason why there is none. */
export type RecordResult = z.infer<typeof recordResultSchema>;
/** A whole run, as the cluster view shows it. Its times are virtual, and start once the cluster is up. */
export type Recording = z.infer<typeof recordingSchema>;
/** The cluster from one moment until the next snapshot. */
export type Snapshot = z.infer<typeof snapshotSchema>;
/** One node in a snapshot. */
export type NodeSnapshot = z.infer<typeof nodeSchema>;
/** One block on one node. */
export type Replica = z.infer<typeof replicaSchema>;
/** An attempt in a slot. */
export type RunningTask = z.infer<typeof taskSchema>;
/** One message that crossed the network. */
export type Transfer = z.infer<typeof transferSchema>;
/** Where a transfer starts or ends. */
export type Anchor = z.infer<typeof anchor>;
/** One bar of the timeline. */
export type Span = z.infer<typeof spanSchema>;
/** One line of the narration. */
export type Note = z.infer<typeof noteSchema>;
/** The job's output, or why it has none. */
export type Outcome = z.infer<typeof outcomeSchema>;
/** One of {@link PHASES}. */
export type Phase = (typeof PHASES)[number];
