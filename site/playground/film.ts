// What the worker sends to the page. A job shares the worker and may have tampered with it, so the
// page believes nothing that these schemas have not passed.
import * as z from 'zod/mini';
import { DAEMON_HOSTS, NODES } from './scenario.js';

/** The longest recording, as JSON. */
export const MAX_RECORDING_LENGTH = 24_000_000;
/** The most things of one kind that a card of the stage shows. */
export const MAX_SHOWN = 16;
/** The most notes, flights or scenes in a film. */
export const MAX_ENTRIES = 40_000;
/** The most output that is shown, in characters and in files. */
export const MAX_OUTPUT = { length: 500_000, files: 100 };

/** The chapters of a run, in order. */
export const PHASES = ['write', 'submit', 'map', 'shuffle', 'reduce', 'done'] as const;
/** The hosts on the stage. */
export const PLACES = ['client', ...DAEMON_HOSTS] as const;

const upTo = <T extends z.ZodMiniType>(most: number, item: T): z.ZodMiniArray<T> =>
  z.array(item).check(z.maxLength(most));
const words = (most: number): z.ZodMiniString<string> => z.string().check(z.maxLength(most));

const timeMs = z.number().check(z.gte(0), z.lte(3_600_000));
const count = z.int().check(z.gte(0));
/** Such as `B1` for a block of the input, `P0` for one of the output, `M1` or `R0` for a task. */
const label = z.string().check(z.regex(/^\w{1,8}$/));
/** A host, and perhaps the label of something on it. */
const spot = z.object({ host: z.enum(PLACES), part: z.optional(label) });

const flightSchema = z.object({
  kind: z.enum(['packet', 'ack', 'read', 'partition', 'call']),
  from: spot,
  to: spot,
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
  /** `damaged` is corrupt with nobody aware of it; `bad` is known to be corrupt or stale. */
  state: z.enum(['writing', 'stored', 'damaged', 'bad']),
  /** How much of it has arrived. */
  share: z.number().check(z.gte(0), z.lte(1)),
});

const taskSchema = z.object({
  task: label,
  isGuest: z.boolean(),
  partition: z.optional(count),
  doing: words(40),
});

const nodeSchema = z.object({
  replicas: upTo(MAX_SHOWN, replicaSchema),
  map: z.optional(taskSchema),
  reduce: z.optional(taskSchema),
  /** The maps whose output waits here for the reducers. */
  outputs: upTo(MAX_SHOWN, label),
  /** Whether the NameNode has given up on it. */
  isDead: z.boolean(),
});

const progress = z.object({ done: count, running: count, all: count });

const sceneSchema = z.object({
  atMs: timeMs,
  phase: z.enum(PHASES),
  down: upTo(DAEMON_HOSTS.length, z.enum(DAEMON_HOSTS)),
  nodes: z.record(z.enum(NODES), nodeSchema),
  /** How many packets of the text the client has handed to HDFS, and how many there are. */
  upload: z.object({ sent: count, all: count }),
  /** The hosts that the text's current block goes through. */
  pipeline: upTo(NODES.length + 1, spot),
  /** Each block of the text, and how many good replicas the NameNode has been told of. */
  blocks: upTo(MAX_SHOWN, z.object({ block: label, replicas: count })),
  jobs: upTo(2, z.object({ isGuest: z.boolean(), maps: progress, reduces: progress })),
});

const noteSchema = z.object({
  atMs: timeMs,
  tone: z.enum(['hdfs', 'job', 'guest', 'fault', 'heal']),
  what: words(300),
  why: words(1000),
});

const outcomeSchema = z.union([
  z.object({
    files: upTo(MAX_OUTPUT.files, z.object({ name: words(300), text: words(MAX_OUTPUT.length) })),
    isCut: z.boolean(),
  }),
  z.object({ error: words(5000) }),
]);

const filmSchema = z.object({
  lengthMs: timeMs,
  scenes: upTo(MAX_ENTRIES, sceneSchema).check(z.minLength(1)),
  flights: upTo(MAX_ENTRIES, flightSchema),
  notes: upTo(MAX_ENTRIES, noteSchema),
  outcome: outcomeSchema,
  /** The daemons' events, as a trace file. */
  trace: z.string(),
});

/** Checks a {@link Recording}. */
export const recordingSchema = z.union([
  z.object({ film: filmSchema }),
  z.object({ error: words(5000) }),
]);

/** A run, or the reason why there was none. */
export type Recording = z.infer<typeof recordingSchema>;
/** A whole run, as the stage shows it. Its times are virtual, and start once the cluster is up. */
export type Film = z.infer<typeof filmSchema>;
/** The cluster from one moment until the next scene. */
export type Scene = z.infer<typeof sceneSchema>;
/** One node in a scene. */
export type NodeScene = z.infer<typeof nodeSchema>;
/** One block on one node. */
export type Replica = z.infer<typeof replicaSchema>;
/** An attempt in a slot. */
export type RunningTask = z.infer<typeof taskSchema>;
/** One message that crossed the network. */
export type Flight = z.infer<typeof flightSchema>;
/** Where a flight starts or ends. */
export type Spot = z.infer<typeof spot>;
/** One line of the narration. */
export type Note = z.infer<typeof noteSchema>;
/** The job's output, or why it has none. */
export type Outcome = z.infer<typeof outcomeSchema>;
/** A chapter of a run. */
export type Phase = (typeof PHASES)[number];
