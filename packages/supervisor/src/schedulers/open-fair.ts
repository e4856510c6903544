import { schedulerSettings } from '@howdah/cluster';
import { HowdahError, readSettings, type Configuration, type Scheduler } from '@howdah/contracts';
import { fair } from '@howdah/scheduler-fair';
import { readAllocationFile } from './allocation-file.js';

const PREFIX = 'mapred.fairscheduler.';
/** Hadoop's keys for a thread and a log that ours has no need of. */
const NEEDLESS = ['update.interval', 'eventlog.enabled', 'eventlog.location', 'dump.interval'];

/**
 * The fair scheduler that `conf` and an allocation file ask for.
 * @param autoDelayMs - The wait for locality, unless `conf` sets one.
 * @throws `INVALID_ARGUMENT`, `NOT_FOUND`
 */
export async function openFair(
  conf: Configuration,
  file: string | undefined,
  autoDelayMs: number,
): Promise<Scheduler> {
  refuseUnknownKeys(conf);
  const settings = readSettings(schedulerSettings, conf);
  const { poolNameProperty, allowUndeclaredPools, sizeBasedWeight } = settings;
  const { preemption, preemptionIntervalMs, boostFactor, boostDurationMs } = settings;
  const delayMs = (own = settings.delayMs): number => (own === -1 ? autoDelayMs : own);
  const most = (tasks: number): number | undefined =>
    settings.assignsMultiple ? (tasks === -1 ? undefined : tasks) : 1;
  return fair({
    ...(file !== undefined && (await readAllocationFile(file))),
    poolNameProperty,
    allowUndeclaredPools,
    sizeBasedWeight,
    preemption,
    preemptionIntervalMs,
    newJobBoost: settings.weightAdjuster && { factor: boostFactor, durationMs: boostDurationMs },
    nodeDelayMs: delayMs(settings.nodeDelayMs),
    rackDelayMs: delayMs(settings.rackDelayMs),
    maxMapsPerHeartbeat: most(settings.maxMaps),
    maxReducesPerHeartbeat: most(settings.maxReduces),
  });
}

function refuseUnknownKeys(conf: Configuration): void {
  const known = Object.values(schedulerSettings).flatMap(({ keys }): readonly string[] => keys);
  for (const [key, value] of Object.entries(conf)) {
    const name = key.slice(PREFIX.length);
    if (!key.startsWith(PREFIX) || known.includes(key) || NEEDLESS.includes(name)) continue;
    if (name === 'preemption.only.log' && value.trim() === 'false') continue;
    const remedy = 'Leave it out; docs/configuration.md lists those that it has.';
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `The fair scheduler has no setting ${key}. ${remedy}`,
    );
  }
}
