import { childrenOf, errorAt, parseXmlFile, type XmlTag } from '@howdah/conf-xml/parse';
import { settingTypes, type SchedulerFile, type SettingType } from '@howdah/contracts';
import type { FairOptions, PoolOptions } from './options.js';
import { aboveZero } from './setting-types.js';

/** What error messages call `fair-scheduler.xml`. */
export const ALLOCATION_FILE = 'allocation file';

/** For each element that holds a value: the option that it sets, and how it is read. */
type Fields<Options> = Readonly<
  Record<string, readonly [keyof Options & string, SettingType<unknown>]>
>;

const count = settingTypes.integer(0);
const modes = settingTypes.oneOf(['fair', 'fifo']);
const mode: SettingType<string> = { ...modes, parse: (text) => modes.parse(text.toLowerCase()) };

const seconds: SettingType<number> = {
  expected: 'a whole number of seconds',
  // Java's largest `long` is how Hadoop's users write "never".
  parse: (text) =>
    /^\d+$/.test(text) ? Math.min(Number(text) * 1000, Number.MAX_SAFE_INTEGER) : undefined,
};

const USER: Fields<PoolOptions> = { maxRunningJobs: ['maxRunningJobs', count] };

const POOL: Fields<PoolOptions> = {
  minMaps: ['minMaps', count],
  minReduces: ['minReduces', count],
  maxMaps: ['maxMaps', count],
  maxReduces: ['maxReduces', count],
  ...USER,
  weight: ['weight', aboveZero],
  schedulingMode: ['schedulingMode', mode],
  minSharePreemptionTimeout: ['minSharePreemptionTimeoutMs', seconds],
};

const ROOT: Fields<FairOptions> = {
  userMaxJobsDefault: ['userMaxJobsDefault', count],
  poolMaxJobsDefault: ['poolMaxJobsDefault', count],
  defaultMinSharePreemptionTimeout: ['defaultMinSharePreemptionTimeoutMs', seconds],
  fairSharePreemptionTimeout: ['fairSharePreemptionTimeoutMs', seconds],
  defaultPoolSchedulingMode: ['defaultPoolSchedulingMode', mode],
};

/**
 * The options in Hadoop's `fair-scheduler.xml`.
 * @throws `INVALID_ARGUMENT`, naming the file and the line.
 */
export function parseAllocationFile(file: SchedulerFile): FairOptions {
  return parseXmlFile(file, ALLOCATION_FILE, (root) => {
    if (root.name !== 'allocations')
      throw errorAt(root, `it holds <${root.name}>, not <allocations>.`);
    const children = childrenOf(root, ['pool', 'user', ...Object.keys(ROOT)]);
    return {
      ...valuesOf(children, ROOT),
      pools: byName(children, 'pool', POOL),
      users: byName(children, 'user', USER),
    };
  });
}

/** Every `<pool name="...">`, or every `<user name="...">`. */
function byName(
  tags: readonly XmlTag[],
  kind: string,
  fields: Fields<PoolOptions>,
): Record<string, PoolOptions> {
  const named = new Map<string, PoolOptions>();
  for (const tag of tags.filter(({ name }) => name === kind)) {
    const name = tag.attributes.name?.trim();
    if (!name) throw errorAt(tag, `a <${kind}> has no name. Write <${kind} name="...">.`);
    if (named.has(name)) throw errorAt(tag, `there is a second ${kind} "${name}". Keep one.`);
    refuseAttributes(tag, 'name');
    const values = valuesOf(childrenOf(tag, Object.keys(fields)), fields);
    for (const tasks of ['Maps', 'Reduces'] as const) {
      if ((values[`min${tasks}`] ?? 0) <= (values[`max${tasks}`] ?? Infinity)) continue;
      throw errorAt(tag, `the pool "${name}" has a <min${tasks}> above its <max${tasks}>.`);
    }
    named.set(name, values);
  }
  return Object.fromEntries(named);
}

/** The options that `tags` set. A tag that is not in `fields` is skipped. */
function valuesOf<Options>(tags: readonly XmlTag[], fields: Fields<Options>): Options {
  const values: Record<string, unknown> = {};
  for (const tag of tags) {
    const field = fields[tag.name];
    if (!field) continue;
    const [option, type] = field;
    if (option in values) throw errorAt(tag, `there is a second <${tag.name}>. Keep one.`);
    refuseAttributes(tag);
    const text = tag.text.trim();
    values[option] = type.parse(text);
    if (values[option] === undefined) {
      throw errorAt(tag, `<${tag.name}> must be ${type.expected}, not "${text}".`);
    }
  }
  return values as Options;
}

/** An attribute such as `weight="2"` would silently do nothing. */
function refuseAttributes(tag: XmlTag, allowed?: string): void {
  const unknown = Object.keys(tag.attributes).find((name) => name !== allowed);
  if (unknown)
    throw errorAt(tag, `<${tag.name}> has no attribute ${unknown}. Values go in elements.`);
}
