import {
  PRIORITIES,
  readSettings,
  settingTypes,
  type Configuration,
  type Priority,
  type Setting,
  type SettingType,
  type SettingValues,
} from '@howdah/contracts';

const { integer, clamped, number, boolean, text, oneOf } = settingTypes;

const queueNames: SettingType<readonly string[]> = {
  expected: 'a list of names such as default,labs',
  parse(list) {
    const names = list.split(',').map((name) => name.trim());
    return names.every((name) => /^[\w-]+$/.test(name)) ? [...new Set(names)] : undefined;
  },
};

/** Hadoop writes -1 for "not set". */
const megabytes: SettingType<number> = {
  expected: 'a whole number of MiB, or -1 for none',
  parse: (digits) => (digits === '-1' ? -1 : integer(1).parse(digits)),
};

/** Hadoop's jobs write Java's largest `long` for "any number", so this has no upper bound. */
const skipLimit: SettingType<number> = {
  expected: 'a whole number',
  parse: (digits) => (/^\d+$/.test(digits) ? Number(digits) : undefined),
};

/** Later Hadoop also has `DEFAULT`, and numbers, of which 1 is the lowest and 0 the default. */
const priority: SettingType<Priority> = {
  expected: oneOf(PRIORITIES).expected,
  parse(given) {
    if (given === 'DEFAULT' || given === '0') return 'NORMAL';
    if (!/^[1-9]\d*$/.test(given)) return oneOf(PRIORITIES).parse(given);
    return PRIORITIES.at(-Math.min(Number(given), PRIORITIES.length));
  },
};

/** A job's keys that the JobTracker and the TaskTrackers read, such as its queue and its retry limits. */
export const jobControlSettings = {
  queue: {
    keys: ['mapred.job.queue.name', 'mapreduce.job.queuename'],
    type: text,
    default: 'default',
    description: 'The queue that the job is submitted to.',
  },
  priority: {
    keys: ['mapred.job.priority', 'mapreduce.job.priority'],
    type: priority,
    default: 'NORMAL',
    description: 'How urgent the job is.',
  },
  slowStart: {
    keys: [
      'mapred.reduce.slowstart.completed.maps',
      'mapreduce.job.reduce.slowstart.completedmaps',
    ],
    type: number(0, 1),
    default: 0.05,
    description: 'The share of maps that must finish before reduces start to copy.',
  },
  mapMaxAttempts: {
    keys: ['mapred.map.max.attempts', 'mapreduce.map.maxattempts'],
    type: integer(1, 1000),
    default: 4,
    description: 'How often a map may fail before it is given up.',
  },
  reduceMaxAttempts: {
    keys: ['mapred.reduce.max.attempts', 'mapreduce.reduce.maxattempts'],
    type: integer(1, 1000),
    default: 4,
    description: 'How often a reduce may fail before it is given up.',
  },
  mapMaxFailuresPercent: {
    keys: ['mapred.max.map.failures.percent', 'mapreduce.map.failures.maxpercent'],
    type: integer(0, 100),
    default: 0,
    description: 'The percentage of maps that may be given up without failing the job.',
  },
  reduceMaxFailuresPercent: {
    keys: ['mapred.max.reduce.failures.percent', 'mapreduce.reduce.failures.maxpercent'],
    type: integer(0, 100),
    default: 0,
    description: 'The percentage of reduces that may be given up without failing the job.',
  },
  taskTimeoutMs: {
    keys: ['mapred.task.timeout', 'mapreduce.task.timeout'],
    type: clamped(0),
    default: 600_000,
    description: 'An attempt fails after this many milliseconds without progress; 0 for never.',
  },
  maxTrackerFailures: {
    keys: ['mapred.max.tracker.failures', 'mapreduce.job.maxtaskfailures.per.tracker'],
    type: integer(1),
    default: 4,
    description: "How many of the job's attempts may fail on a host before the job avoids it.",
  },
  mapSpeculates: {
    keys: ['mapred.map.tasks.speculative.execution', 'mapreduce.map.speculative'],
    type: boolean,
    default: true,
    description: 'Whether a map that is much slower than the others gets a speculative attempt.',
  },
  reduceSpeculates: {
    keys: ['mapred.reduce.tasks.speculative.execution', 'mapreduce.reduce.speculative'],
    type: boolean,
    default: true,
    description: 'Whether a reduce that is much slower than the others gets a speculative attempt.',
  },
  speculativeLagMs: {
    keys: ['howdah.speculative.lag.ms'],
    type: integer(0),
    default: 60_000,
    description: 'How many milliseconds an attempt must have worked before it can count as slow.',
  },
  failuresBeforeSkipping: {
    keys: ['mapred.skip.attempts.to.start.skipping', 'mapreduce.task.skip.start.attempts'],
    type: integer(0),
    default: 2,
    description: 'How often a task fails before its attempts run in skipping mode.',
  },
  mapMaxSkip: {
    keys: ['mapred.skip.map.max.skip.records', 'mapreduce.map.skip.maxrecords'],
    type: skipLimit,
    default: 0,
    description: 'How many records may be skipped for each bad one; 0 turns skipping off.',
  },
  reduceMaxSkip: {
    keys: ['mapred.skip.reduce.max.skip.groups', 'mapreduce.reduce.skip.maxgroups'],
    type: skipLimit,
    default: 0,
    description: 'How many keys may be skipped for each bad one; 0 turns skipping off.',
  },
  mapMemoryMb: {
    keys: ['mapred.job.map.memory.mb', 'mapreduce.map.memory.mb'],
    type: megabytes,
    default: -1,
    description: 'The memory that each map needs, and may not exceed, in MiB.',
  },
  reduceMemoryMb: {
    keys: ['mapred.job.reduce.memory.mb', 'mapreduce.reduce.memory.mb'],
    type: megabytes,
    default: -1,
    description: 'The memory that each reduce needs, and may not exceed, in MiB.',
  },
  maxCounters: {
    keys: ['mapreduce.job.counters.limit', 'mapreduce.job.counters.max'],
    type: clamped(1, 10_000),
    default: 120,
    description: 'How many counters of its own the job may have, up to 10,000.',
  },
  marksSuccess: {
    keys: ['mapreduce.fileoutputcommitter.marksuccessfuljobs'],
    type: boolean,
    default: true,
    description: "Whether the job's commit adds `_SUCCESS` to its output.",
  },
  resumes: {
    keys: ['mapreduce.job.restart.recover'],
    type: boolean,
    default: true,
    description: 'Whether the job starts over after a restart of the JobTracker, or fails.',
  },
} as const satisfies Record<string, Setting<unknown>>;

/** The keys that the JobTracker and the TaskTrackers read when they start. */
export const trackerSettings = {
  mapSlots: {
    keys: ['mapred.tasktracker.map.tasks.maximum', 'mapreduce.tasktracker.map.tasks.maximum'],
    type: integer(1, 1000),
    default: undefined,
    description: "A TaskTracker's map slots. By default, from the machine's cores and memory.",
  },
  reduceSlots: {
    keys: ['mapred.tasktracker.reduce.tasks.maximum', 'mapreduce.tasktracker.reduce.tasks.maximum'],
    type: integer(1, 1000),
    default: undefined,
    description: "A TaskTracker's reduce slots. By default, from the machine's cores and memory.",
  },
  heartbeatMs: {
    keys: ['mapreduce.jobtracker.heartbeat.interval.min'],
    type: integer(1),
    default: 300,
    description: 'The time between heartbeats when nothing happens. A change is sent at once.',
  },
  expiryMs: {
    keys: ['mapred.tasktracker.expiry.interval', 'mapreduce.jobtracker.expire.trackers.interval'],
    type: integer(1),
    default: 10_000,
    description:
      'A TaskTracker is lost after this many milliseconds without a heartbeat, and three intervals at least.',
  },
  maxFaults: {
    keys: ['mapred.max.tracker.blacklists', 'mapreduce.jobtracker.tasktracker.maxblacklists'],
    type: integer(1),
    default: 4,
    description: 'How many successful jobs must have avoided a host before the cluster does.',
  },
  faultWindowMinutes: {
    keys: ['mapred.jobtracker.blacklist.fault-timeout-window'],
    type: integer(1),
    default: 180,
    description: 'For how many minutes each of those jobs counts.',
  },
  mapSlotMb: {
    keys: ['mapred.cluster.map.memory.mb', 'mapreduce.cluster.mapmemory.mb'],
    type: megabytes,
    default: -1,
    description: 'The memory of a map slot, in MiB. A map that needs more takes several.',
  },
  reduceSlotMb: {
    keys: ['mapred.cluster.reduce.memory.mb', 'mapreduce.cluster.reducememory.mb'],
    type: megabytes,
    default: -1,
    description: 'The memory of a reduce slot, in MiB. A reduce that needs more takes several.',
  },
  mapMaxMb: {
    keys: ['mapred.cluster.max.map.memory.mb', 'mapreduce.jobtracker.maxmapmemory.mb'],
    type: megabytes,
    default: -1,
    description: 'The most memory that a job may ask for each map, in MiB.',
  },
  reduceMaxMb: {
    keys: ['mapred.cluster.max.reduce.memory.mb', 'mapreduce.jobtracker.maxreducememory.mb'],
    type: megabytes,
    default: -1,
    description: 'The most memory that a job may ask for each reduce, in MiB.',
  },
  memoryCheckMs: {
    keys: [
      'mapred.tasktracker.taskmemorymanager.monitoring-interval',
      'mapreduce.tasktracker.taskmemorymanager.monitoringinterval',
    ],
    type: integer(1),
    default: 1000,
    description: 'Milliseconds between checks of the memory of the attempts that have a limit.',
  },
  queues: {
    keys: ['mapred.queue.names'],
    type: queueNames,
    default: ['default'],
    description: 'The queues that jobs may be submitted to.',
  },
  checksAcls: {
    keys: ['mapred.acls.enabled', 'mapreduce.cluster.acls.enabled'],
    type: boolean,
    default: true,
    description: 'Whether `mapred.queue.<name>.acl-submit-job` and `.acl-administer-jobs` apply.',
  },
  resumesJobs: {
    keys: ['mapred.jobtracker.restart.recover', 'mapreduce.jobtracker.restart.recover'],
    type: boolean,
    default: true,
    description: 'Whether unfinished jobs start over after a restart of the JobTracker, or fail.',
  },
  maxHistoryJobs: {
    keys: [
      'mapred.job.tracker.retiredjobs.cache.size',
      'mapreduce.jobtracker.retiredjobs.cache.size',
    ],
    type: integer(1),
    default: 1000,
    description: 'How many finished jobs the history keeps.',
  },
} as const satisfies Record<string, Setting<unknown>>;

/** The values of {@link jobControlSettings}. */
export type JobControl = SettingValues<typeof jobControlSettings>;

/** The values of {@link trackerSettings}. */
export type TrackerSettings = SettingValues<typeof trackerSettings>;

/** Reads and checks the keys by which a job tells the trackers how to run it. */
export function readJobControl(conf: Configuration): JobControl {
  return readSettings(jobControlSettings, conf);
}

/** How long a TaskTracker may send no heartbeat before it counts as lost. */
export function trackerExpiryMs({ expiryMs, heartbeatMs }: TrackerSettings): number {
  return Math.max(expiryMs, 3 * heartbeatMs);
}
