import {
  HowdahError,
  readSettings,
  settingTypes,
  type Configuration,
  type SchedulerOptions,
  type SchedulerSetting,
} from '@howdah/contracts';
import { ALLOCATION_FILE, parseAllocationFile } from './allocation-file.js';
import { POOL_KEY } from './allocations.js';
import type { FairOptions } from './options.js';
import { aboveZero, orMinusOne } from './setting-types.js';

const { integer, boolean, text, oneOf } = settingTypes;

const PREFIX = 'mapred.fairscheduler.';
/** Hadoop's keys for a thread and a log that this scheduler does not have. */
const IGNORED = ['update.interval', 'eventlog.enabled', 'eventlog.location', 'dump.interval'];
const DEFAULT_HEARTBEAT_MS = 300;
const MAX_AUTO_DELAY_MS = 15_000;

/** The keys that the fair scheduler reads. */
export const settings = {
  allocationFile: {
    keys: ['mapred.fairscheduler.allocation.file'],
    type: text,
    file: { noun: ALLOCATION_FILE, defaultName: 'fair-scheduler.xml' },
    default: undefined,
    description:
      "The file of pools. By default `fair-scheduler.xml`, if the cluster's folder has one.",
  },
  pool: {
    keys: [POOL_KEY],
    type: text,
    isPerJob: true,
    default: undefined,
    description: "A job's pool. This one is set on the job.",
  },
  poolNameProperty: {
    keys: ['mapred.fairscheduler.poolnameproperty'],
    type: text,
    default: 'user.name',
    description: 'The key of a job that names its pool, if the key above is not set.',
  },
  allowUndeclaredPools: {
    keys: ['mapred.fairscheduler.allow.undeclared.pools'],
    type: boolean,
    default: true,
    description: 'Whether a job may be in a pool that the file does not list.',
  },
  preemption: {
    keys: ['mapred.fairscheduler.preemption'],
    type: boolean,
    default: false,
    description: 'Whether attempts are killed for pools that are below their share for too long.',
  },
  preemptionIntervalMs: {
    keys: ['mapred.fairscheduler.preemption.interval'],
    type: integer(0),
    default: 15_000,
    description: 'The minimum milliseconds between two rounds of preemption.',
  },
  assignsMultiple: {
    keys: ['mapred.fairscheduler.assignmultiple'],
    type: boolean,
    default: true,
    description: 'Whether a heartbeat may launch more than one task of a type.',
  },
  maxMaps: {
    keys: ['mapred.fairscheduler.assignmultiple.maps'],
    type: orMinusOne(integer(1)),
    default: -1,
    description: 'The most maps that a heartbeat launches; -1 for no limit.',
  },
  maxReduces: {
    keys: ['mapred.fairscheduler.assignmultiple.reduces'],
    type: orMinusOne(integer(1)),
    default: -1,
    description: 'The most reduces that a heartbeat launches; -1 for no limit.',
  },
  delayMs: {
    keys: ['mapred.fairscheduler.locality.delay'],
    type: orMinusOne(integer(0)),
    default: -1,
    description: 'Sets both of the next two; -1 for a heartbeat and a half, and 0 for no waiting.',
  },
  nodeDelayMs: {
    keys: ['mapred.fairscheduler.locality.delay.node'],
    type: orMinusOne(integer(0)),
    default: undefined,
    description: 'How many milliseconds a job waits for a node-local slot.',
  },
  rackDelayMs: {
    keys: ['mapred.fairscheduler.locality.delay.rack'],
    type: orMinusOne(integer(0)),
    default: undefined,
    description: 'How many more milliseconds it waits for a rack-local slot.',
  },
  sizeBasedWeight: {
    keys: ['mapred.fairscheduler.sizebasedweight'],
    type: boolean,
    default: false,
    description: 'Whether a job with more to run weighs more.',
  },
  weightAdjuster: {
    keys: ['mapred.fairscheduler.weightadjuster'],
    type: oneOf(['org.apache.hadoop.mapred.NewJobWeightBooster']),
    default: undefined,
    description: '`org.apache.hadoop.mapred.NewJobWeightBooster` makes new jobs weigh more.',
  },
  boostFactor: {
    keys: ['mapred.newjobweightbooster.factor'],
    type: aboveZero,
    default: 3,
    description: 'The factor by which a new job weighs more.',
  },
  boostDurationMs: {
    keys: ['mapred.newjobweightbooster.duration'],
    type: integer(0),
    default: 300_000,
    description: 'For how many milliseconds a job counts as new.',
  },
} as const satisfies Record<string, SchedulerSetting>;

/**
 * The options that Hadoop's keys and allocation file ask for.
 * @throws `INVALID_ARGUMENT`
 */
export function configuredOptions(options: SchedulerOptions): FairOptions {
  const { conf = {}, files = {}, heartbeatMs = DEFAULT_HEARTBEAT_MS } = options;
  refuseUnknownKeys(conf);
  const values = readSettings(settings, conf);
  // In a heartbeat and a half, every tracker with a free slot will have asked for work.
  const autoDelayMs = Math.min(MAX_AUTO_DELAY_MS, Math.ceil(1.5 * heartbeatMs));
  const delayMs = (own = values.delayMs): number => (own === -1 ? autoDelayMs : own);
  function maxPerHeartbeat(tasks: number): number | undefined {
    if (!values.assignsMultiple) return 1;
    return tasks === -1 ? undefined : tasks;
  }
  const boost = { factor: values.boostFactor, durationMs: values.boostDurationMs };
  return {
    ...(files.allocationFile && parseAllocationFile(files.allocationFile)),
    poolNameProperty: values.poolNameProperty,
    allowUndeclaredPools: values.allowUndeclaredPools,
    sizeBasedWeight: values.sizeBasedWeight,
    preemption: values.preemption,
    preemptionIntervalMs: values.preemptionIntervalMs,
    newJobBoost: values.weightAdjuster && boost,
    nodeDelayMs: delayMs(values.nodeDelayMs),
    rackDelayMs: delayMs(values.rackDelayMs),
    maxMapsPerHeartbeat: maxPerHeartbeat(values.maxMaps),
    maxReducesPerHeartbeat: maxPerHeartbeat(values.maxReduces),
  };
}

function refuseUnknownKeys(conf: Configuration): void {
  const known = Object.values(settings).flatMap(({ keys }): readonly string[] => keys);
  for (const [key, value] of Object.entries(conf)) {
    const name = key.slice(PREFIX.length);
    if (!key.startsWith(PREFIX) || known.includes(key) || IGNORED.includes(name)) continue;
    if (name === 'preemption.only.log' && value.trim() === 'false') continue;
    const remedy = 'Leave it out; docs/configuration.md lists the settings that it has.';
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `The fair scheduler has no setting ${key}. ${remedy}`,
    );
  }
}
