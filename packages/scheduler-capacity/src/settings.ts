import { parseXmlFile, propertiesOf } from '@howdah/conf-xml/parse';
import {
  HowdahError,
  messageOf,
  settingTypes,
  type SchedulerOptions,
  type SchedulerSetting,
  type SettingType,
} from '@howdah/contracts';
import { queuesOf, type CapacityOptions, type QueueOptions } from './options.js';

const PREFIX = 'mapred.capacity-scheduler.';
const { integer, number, boolean, text } = settingTypes;

/** The keys that the capacity scheduler reads. */
export const settings = {
  queueFile: {
    keys: ['howdah.capacity-scheduler.file'],
    type: text,
    file: { noun: "capacity scheduler's file", defaultName: 'capacity-scheduler.xml' },
    default: undefined,
    description:
      "The file of queues. By default `capacity-scheduler.xml`, if the cluster's folder has one.",
  },
  queueKeys: {
    keys: [`${PREFIX}*`],
    type: text,
    default: undefined,
    description: 'Any key of that file. It overrides the value in the file.',
  },
} as const satisfies Record<string, SchedulerSetting>;

const aboveZero = { ...number(Number.MIN_VALUE), expected: 'a number above 0' };
const percentage = { ...number(Number.MIN_VALUE, 100), expected: 'a number above 0, up to 100' };
/** Hadoop writes -1 for "no limit". */
const percentageOrNone: SettingType<number> = {
  expected: `${percentage.expected}, or -1`,
  parse: (digits) => (Number(digits) === -1 ? 100 : percentage.parse(digits)),
};

/** For each key: the option that it sets, and how it is read. */
type Keys<Options> = Readonly<
  Record<string, readonly [keyof Options & string, SettingType<unknown>]>
>;

/** What follows `queue.<name>.`. */
const QUEUE_KEYS = {
  capacity: ['capacity', percentage],
  'maximum-capacity': ['maximumCapacity', percentageOrNone],
  'minimum-user-limit-percent': ['minimumUserLimitPercent', percentage],
  'user-limit-factor': ['userLimitFactor', aboveZero],
  'supports-priority': ['supportsPriority', boolean],
  'maximum-initialized-active-tasks': ['maximumActiveTasks', integer(1)],
  'maximum-initialized-active-tasks-per-user': ['maximumActiveTasksPerUser', integer(1)],
  'init-accept-jobs-factor': ['acceptJobsFactor', integer(1)],
} as const satisfies Keys<QueueOptions>;

const DEFAULT_KEYS: Keys<QueueOptions> = {
  'default-minimum-user-limit-percent': QUEUE_KEYS['minimum-user-limit-percent'],
  'default-user-limit-factor': QUEUE_KEYS['user-limit-factor'],
  'default-supports-priority': QUEUE_KEYS['supports-priority'],
  'default-maximum-active-tasks-per-queue': QUEUE_KEYS['maximum-initialized-active-tasks'],
  'default-maximum-active-tasks-per-user': QUEUE_KEYS['maximum-initialized-active-tasks-per-user'],
  'default-init-accept-jobs-factor': QUEUE_KEYS['init-accept-jobs-factor'],
};

const SCHEDULER_KEYS: Keys<CapacityOptions> = {
  'maximum-system-jobs': ['maximumSystemJobs', integer(1)],
  'maximum-tasks-per-heartbeat': ['maximumTasksPerHeartbeat', integer(1)],
  'maximum-tasks-after-offswitch': ['maximumTasksAfterOffSwitch', integer(0)],
};

/** Hadoop's keys for threads that this scheduler does not have. */
const IGNORED = ['init-poll-interval', 'init-worker-threads'];

/** A key's value. It has a `line` if it comes from the file. */
interface Entry {
  readonly key: string;
  readonly value: string;
  readonly line?: number;
}

/**
 * The options that Hadoop's `capacity-scheduler.xml` asks for. A key in `conf` overrides the file.
 * @throws `INVALID_ARGUMENT`, naming the file and the line.
 */
export function configuredOptions({ conf = {}, files = {} }: SchedulerOptions): CapacityOptions {
  const given = Object.entries(conf)
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, value]) => ({ key, value }));
  if (!files.queueFile) return checkedOptionsOf(given);
  return parseXmlFile(files.queueFile, settings.queueFile.file.noun, (root) =>
    checkedOptionsOf([...propertiesOf(root), ...given]),
  );
}

function checkedOptionsOf(all: readonly Entry[]): CapacityOptions {
  const entries = [...new Map(all.map((entry) => [entry.key, entry])).values()];
  const options = optionsOf(entries);
  try {
    queuesOf(options);
    return options;
  } catch (error) {
    // Each value is valid by itself, so the capacities must disagree with each other.
    const places = entries.filter(({ key }) => key.endsWith('capacity')).map(placeOf);
    const problem = `${messageOf(error)} See ${[...new Set(places)].join(', ')}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
}

function optionsOf(entries: readonly Entry[]): CapacityOptions {
  const [options, defaults] = [{}, {}];
  const queues = new Map<string, { first: Entry; values: Partial<QueueOptions> }>();
  for (const entry of entries) {
    if (!entry.key.startsWith(PREFIX)) refuse(entry, `does not begin with ${PREFIX}`);
    const name = entry.key.slice(PREFIX.length);
    const [, queue, suffix] = /^queue\.(.+)\.([^.]+)$/.exec(name) ?? [];
    if (queue && suffix) {
      const found = queues.get(queue) ?? { first: entry, values: {} };
      Object.assign(found.values, read(entry, suffix, QUEUE_KEYS));
      queues.set(queue, found);
    } else if (name.startsWith('default-')) {
      Object.assign(defaults, read(entry, name, DEFAULT_KEYS));
    } else if (!IGNORED.includes(name)) {
      Object.assign(options, read(entry, name, SCHEDULER_KEYS));
    }
  }

  const named = [...queues].map(([name, { first, values }]): [string, QueueOptions] => {
    // If `default` is the only queue, it has the whole cluster.
    const { capacity = name === 'default' && queues.size === 1 ? 100 : undefined } = values;
    if (capacity === undefined) refuse(first, `is set, but not ${PREFIX}queue.${name}.capacity`);
    return [name, { ...defaults, ...values, capacity }];
  });
  if (named.length === 0) named.push(['default', { ...defaults, capacity: 100 }]);
  return { ...options, queues: Object.fromEntries(named) };
}

/** The option that an entry sets, if `name` is one of `keys`. */
function read<Options>(entry: Entry, name: string, keys: Keys<Options>): object {
  const field = Object.hasOwn(keys, name) && keys[name];
  if (!field) {
    refuse(
      entry,
      `is not a setting. In place of "${name}" use one of ${Object.keys(keys).join(', ')}`,
    );
  }
  const [option, type] = field;
  const given = entry.value.trim();
  const value = type.parse(given) ?? refuse(entry, `must be ${type.expected}, not "${given}"`);
  return { [option]: value };
}

function placeOf({ line }: Entry): string {
  return line === undefined ? 'the keys given with -D' : `line ${line}`;
}

function refuse(entry: Entry, problem: string): never {
  const place = `${entry.line === undefined ? 'Among' : 'At'} ${placeOf(entry)}`;
  throw new HowdahError('INVALID_ARGUMENT', `${place}, ${entry.key} ${problem}.`);
}
