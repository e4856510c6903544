import {
  readSettings,
  settingTypes,
  type Configuration,
  type Setting,
  type SettingType,
  type SettingValues,
  MAX_TASKS,
} from '@howdah/contracts';

const { integer, clamped, number, size, boolean, text, oneOf } = settingTypes;
const MIB = 1024 * 1024;

/** Java's options, of which only the heap limit means anything here. Its value is in MiB. */
const heapOption: SettingType<number> = {
  expected: 'a heap limit of at least 32 MiB, such as -Xmx512m or -Xmx2g',
  parse(options) {
    // As in Java, the last one counts.
    const limit = [...options.matchAll(/-Xmx([^\s'"]*)/g)].at(-1)?.[1] ?? '200m';
    const bytes = size(32 * MIB).parse(limit);
    return bytes && Math.floor(bytes / MIB);
  },
};

/** Only Howdah reads map output, so deflate replaces the codecs of Hadoop that Howdah cannot write. */
const mapOutputCodec: SettingType<string> = {
  expected: 'a codec',
  parse: (name) =>
    /(^|\.)(bzip2|lz4|lzop?|zstd|zstandard|passthrough)(codec)?$/i.test(name) ? 'deflate' : name,
};

const baseName: SettingType<string> = {
  expected: 'a name with no slash, that starts with neither _ nor .',
  parse: (name) => (/^[^/_.][^/]*$/.test(name) ? name : undefined),
};

/** The keys that each job may set for itself. */
export const jobSettings = {
  name: {
    keys: ['mapred.job.name', 'mapreduce.job.name'],
    type: text,
    default: undefined,
    description: "The job's name, in place of the one in its definition.",
  },
  reducers: {
    keys: ['mapred.reduce.tasks', 'mapreduce.job.reduces'],
    type: integer(0, MAX_TASKS),
    default: undefined,
    description: 'How many reduce tasks. By default one, or none for a job with only a map.',
  },
  mapsHint: {
    keys: ['mapred.map.tasks', 'mapreduce.job.maps'],
    type: clamped(1, MAX_TASKS),
    default: 1,
    description: 'A hint: splits are made small enough to give at least about this many maps.',
  },
  minSplitBytes: {
    keys: ['mapred.min.split.size', 'mapreduce.input.fileinputformat.split.minsize'],
    type: size(0),
    default: 0,
    description: 'The least size of a split, even if blocks are smaller.',
  },
  maxSplitBytes: {
    keys: ['mapred.max.split.size', 'mapreduce.input.fileinputformat.split.maxsize'],
    type: size(1),
    default: undefined,
    description: 'The greatest size of a split. By default, one block.',
  },
  recursiveInput: {
    keys: ['mapred.input.dir.recursive', 'mapreduce.input.fileinputformat.input.dir.recursive'],
    type: boolean,
    default: false,
    description: 'Whether to read the folders inside an input folder.',
  },
  outputBaseName: {
    keys: ['mapreduce.output.basename'],
    type: baseName,
    default: 'part',
    description: 'What the names of the part files start with. Not for Streaming.',
  },
  submitReplication: {
    keys: ['mapred.submit.replication', 'mapreduce.client.submit.file.replication'],
    type: integer(1, 512),
    default: 10,
    description: "Replicas of the job's staged files, which every TaskTracker reads.",
  },
  sorter: {
    keys: ['howdah.map.sorter'],
    type: oneOf(['fast', 'plain']),
    default: 'fast' as 'fast' | 'plain',
    description:
      'Which code sorts, merges and groups map output: `fast`, or `plain`, which is easier to read. The output is the same.',
  },
  sortMb: {
    keys: ['io.sort.mb', 'mapreduce.task.io.sort.mb'],
    type: number(0.0001, 2047),
    default: 100,
    description: "The size of a map's sort buffer, in MiB. It may be a fraction.",
  },
  spillFraction: {
    keys: ['io.sort.spill.percent', 'mapreduce.map.sort.spill.percent'],
    type: number(0.01, 1),
    default: undefined,
    description:
      'How full the sort buffer is when a spill starts. By default 0.8, or 1 where the fast sorter makes the map wait for the spill anyway, as it does for a split of 64 KiB or more.',
  },
  mergeFactor: {
    keys: ['io.sort.factor', 'mapreduce.task.io.sort.factor'],
    type: integer(2),
    default: 10,
    description: 'How many files are merged at once.',
  },
  minSpillsForCombine: {
    keys: ['min.num.spills.for.combine', 'mapreduce.map.combine.minspills'],
    type: integer(1),
    default: 3,
    description: 'From this many spills on, the combiner also runs when they are merged.',
  },
  compressMapOutput: {
    keys: ['mapred.compress.map.output', 'mapreduce.map.output.compress'],
    type: boolean,
    default: false,
    description: 'Whether spills and map output are compressed.',
  },
  mapOutputCodec: {
    keys: ['mapred.map.output.compression.codec', 'mapreduce.map.output.compress.codec'],
    type: mapOutputCodec,
    default: 'deflate',
    description: "How: any of Hadoop's codecs. Deflate replaces those that Howdah cannot write.",
  },
  jobTrackerWaitMs: {
    keys: ['howdah.client.jobtracker.wait.ms'],
    type: integer(0),
    default: 300_000,
    description: 'How long a client that is following a job waits for the JobTracker to come back.',
  },
  parallelCopies: {
    keys: ['mapred.reduce.parallel.copies', 'mapreduce.reduce.shuffle.parallelcopies'],
    type: clamped(1, 100),
    default: 5,
    description: 'How many map outputs a reduce copies at once.',
  },
  reduceMemoryBytes: {
    keys: ['mapred.job.reduce.total.mem.bytes', 'mapreduce.reduce.memory.totalbytes'],
    type: size(1),
    default: 200 * MIB,
    description: 'The memory that the two `input.buffer.percent` keys are shares of.',
  },
  shuffleBufferFraction: {
    keys: [
      'mapred.job.shuffle.input.buffer.percent',
      'mapreduce.reduce.shuffle.input.buffer.percent',
    ],
    type: number(0, 1),
    default: 0.7,
    description: "The share of a reduce's memory that holds copied map output.",
  },
  shuffleMergeFraction: {
    keys: ['mapred.job.shuffle.merge.percent', 'mapreduce.reduce.shuffle.merge.percent'],
    type: number(0, 1),
    default: undefined,
    description:
      'How full that buffer is when it is merged to disk. By default 0.66, unless all map output is expected to fit.',
  },
  inMemoryMergeThreshold: {
    keys: ['mapred.inmem.merge.threshold', 'mapreduce.reduce.merge.inmem.threshold'],
    type: clamped(0),
    default: 1000,
    description: 'How many map outputs in memory also start that merge; 0 for no limit.',
  },
  memoryToMemory: {
    keys: ['mapreduce.reduce.merge.memtomem.enabled'],
    type: boolean,
    default: false,
    description: 'Whether small map outputs are first merged within memory.',
  },
  memoryToMemoryThreshold: {
    keys: ['mapreduce.reduce.merge.memtomem.threshold'],
    type: integer(2),
    default: undefined,
    description: 'How many map outputs such a merge takes. By default, `io.sort.factor`.',
  },
  reduceBufferFraction: {
    keys: ['mapred.job.reduce.input.buffer.percent', 'mapreduce.reduce.input.buffer.percent'],
    type: number(0, 1),
    default: 0.7,
    description: "The share of a reduce's memory that may still hold map output while it reduces.",
  },
  childHeapMb: {
    keys: ['mapred.child.java.opts'],
    type: heapOption,
    default: 200,
    description: "The limit, in MiB, on a task's JavaScript heap, given as `-Xmx200m`.",
  },
  mapHeapMb: {
    keys: ['mapred.map.child.java.opts', 'mapreduce.map.java.opts'],
    type: heapOption,
    default: undefined,
    description: "The same for maps, in its place. Java's other options mean nothing here.",
  },
  reduceHeapMb: {
    keys: ['mapred.reduce.child.java.opts', 'mapreduce.reduce.java.opts'],
    type: heapOption,
    default: undefined,
    description: 'The same for reduces.',
  },
  heapFraction: {
    keys: ['mapreduce.job.heap.memory-mb.ratio'],
    type: number(0, 1),
    default: 0.8,
    description: "With no `-Xmx`, the heap's share of the memory that a job states for its tasks.",
  },
  logLimitKb: {
    keys: ['mapred.userlog.limit.kb', 'mapreduce.task.userlog.limit.kb'],
    type: clamped(0, 64 * 1024),
    default: 256,
    description: "How much of an attempt's log is kept, from its start and its end; 0 for all.",
  },
  tasksPerProcess: {
    keys: ['mapred.job.reuse.jvm.num.tasks', 'mapreduce.job.jvm.numtasks'],
    type: integer(-1),
    default: -1,
    description: 'How many attempts of a job one task process may run; -1 for no limit.',
  },
} as const satisfies Record<string, Setting<unknown>>;

/** The values of {@link jobSettings}. */
export type JobSettings = SettingValues<typeof jobSettings>;

/**
 * Reads a job's settings, and fills in the defaults.
 * @throws A `HowdahError` that names the key, if a value is not valid.
 */
export function readJobSettings(conf: Configuration): JobSettings {
  return readSettings(jobSettings, conf);
}
