import { aboveZero, orMinusOne } from '@howdah/cluster';
import {
  HowdahError,
  messageOf,
  settingTypes,
  type Configuration,
  type Scheduler,
  type SettingType,
} from '@howdah/contracts';
import { propertiesOf, readXmlFile } from '@howdah/conf-xml';
import { capacity, type CapacityOptions, type QueueOptions } from '@howdah/scheduler-capacity';

const PREFIX = 'mapred.capacity-scheduler.';
const { integer, number, boolean } = settingTypes;
const percentage = { ...number(Number.MIN_VALUE, 100), expected: 'a number above 0, up to 100' };

/** For each key: the option that it sets, and how it is read. */
type Keys<Options> = Readonly<
  Record<string, readonly [keyof Options & string, SettingType<unknown>]>
>;

/** What follows `queue.<name>.`. */
const OF_QUEUE = {
  capacity: ['capacity', percentage],
  'maximum-capacity': ['maximumCapacity', orMinusOne(percentage)],
  'minimum-user-limit-percent': ['minimumUserLimitPercent', percentage],
  'user-limit-factor': ['userLimitFactor', aboveZero],
  'supports-priority': ['supportsPriority', boolean],
  'maximum-initialized-active-tasks': ['maximumActiveTasks', integer(1)],
  'maximum-initialized-active-tasks-per-user': ['maximumActiveTasksPerUser', integer(1)],
  'init-accept-jobs-factor': ['acceptJobsFactor', integer(1)],
} as const satisfies Keys<QueueOptions>;

const OF_EVERY_QUEUE: Keys<QueueOptions> = {
  'default-minimum-user-limit-percent': OF_QUEUE['minimum-user-limit-percent'],
  'default-user-limit-factor': OF_QUEUE['user-limit-factor'],
  'default-supports-priority': OF_QUEUE['supports-priority'],
  'default-maximum-active-tasks-per-queue': OF_QUEUE['maximum-initialized-active-tasks'],
  'default-maximum-active-tasks-per-user': OF_QUEUE['maximum-initialized-active-tasks-per-user'],
  'default-init-accept-jobs-factor': OF_QUEUE['init-accept-jobs-factor'],
};

const OF_SCHEDULER: Keys<CapacityOptions> = {
  'maximum-system-jobs': ['maximumSystemJobs', integer(1)],
  'maximum-tasks-per-heartbeat': ['maximumTasksPerHeartbeat', integer(1)],
  'maximum-tasks-after-offswitch': ['maximumTasksAfterOffSwitch', integer(0)],
};

/** Hadoop's keys for threads that ours has no need of. */
const NEEDLESS = ['init-poll-interval', 'init-worker-threads'];

/** A key's value. It has a `line` if it comes from the file. */
interface Entry {
  readonly key: string;
  readonly value: string;
  readonly line?: number;
}

/**
 * The capacity scheduler that Hadoop's `capacity-scheduler.xml` asks for, with `conf` laid over it.
 * @param timing - The options that Hadoop has no keys for.
 * @throws `NOT_FOUND`; `INVALID_ARGUMENT`, naming the file and the line.
 */
export async function openCapacity(
  conf: Configuration,
  file: string | undefined,
  timing: CapacityOptions,
): Promise<Scheduler> {
  const given = Object.entries(conf)
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, value]) => ({ key, value }));
  if (file === undefined) return build(given, timing);
  return readXmlFile(file, "capacity scheduler's file", (root) =>
    build([...propertiesOf(root), ...given], timing),
  );
}

function build(all: readonly Entry[], timing: CapacityOptions): Scheduler {
  const entries = [...new Map(all.map((entry) => [entry.key, entry])).values()];
  const options = { ...timing, ...optionsOf(entries) };
  try {
    return capacity(options);
  } catch (error) {
    // Each value is good by itself, so the fault lies between the capacities.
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
      if (!queues.has(queue)) queues.set(queue, { first: entry, values: {} });
      Object.assign(queues.get(queue)!.values, read(entry, suffix, OF_QUEUE));
    } else if (name.startsWith('default-'))
      Object.assign(defaults, read(entry, name, OF_EVERY_QUEUE));
    else if (!NEEDLESS.includes(name)) Object.assign(options, read(entry, name, OF_SCHEDULER));
  }

  const named = [...queues].map(([name, { first, values }]): [string, QueueOptions] => {
    // The queue that there is by default has the whole cluster.
    const { capacity = name === 'default' && queues.size === 1 ? 100 : undefined } = values;
    if (capacity === undefined) refuse(first, `is set, but not ${PREFIX}queue.${name}.capacity`);
    return [name, { ...defaults, ...values, capacity }];
  });
  if (named.length === 0) named.push(['default', { ...defaults, capacity: 100 }]);
  return { ...options, queues: Object.fromEntries(named) };
}

/** The option that an entry sets, if `name` is one of `keys`. */
function read<Options>(entry: Entry, name: string, keys: Keys<Options>): object {
  if (!Object.hasOwn(keys, name)) {
    refuse(
      entry,
      `is not a setting. In place of "${name}" use one of ${Object.keys(keys).join(', ')}`,
    );
  }
  const [option, type] = keys[name]!;
  const text = entry.value.trim();
  const value = type.parse(text) ?? refuse(entry, `must be ${type.expected}, not "${text}"`);
  return value === -1 ? {} : { [option]: value };
}

function placeOf({ line }: Entry): string {
  return line === undefined ? 'the keys given with -D' : `line ${line}`;
}

function refuse(entry: Entry, problem: string): never {
  const place = `${entry.line === undefined ? 'Among' : 'At'} ${placeOf(entry)}`;
  throw new HowdahError('INVALID_ARGUMENT', `${place}, ${entry.key} ${problem}.`);
}
