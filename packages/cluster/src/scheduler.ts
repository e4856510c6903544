import {
  HowdahError,
  readSettings,
  type Configuration,
  type Scheduler,
  type SchedulerFactory,
  type SchedulerFile,
  type SchedulerSetting,
} from '@howdah/contracts';
import { trackerExpiryMs, trackerSettings } from '@howdah/mr-core/keys';

/**
 * Reads a file that a scheduler has declared. It resolves to nothing if there is no `path` and no
 * default file.
 * @param path - The value of the setting's key, if that is set.
 */
export type SchedulerFileReader = (
  path: string | undefined,
  file: NonNullable<SchedulerSetting['file']>,
) => Promise<SchedulerFile | undefined>;

/**
 * Calls a scheduler's factory with the options that every scheduler gets.
 * @param readFile - Without it, a key that names a file is refused.
 * @throws `INVALID_ARGUMENT`, `NOT_FOUND`, or whatever the factory throws.
 */
export async function makeScheduler(
  factory: SchedulerFactory,
  conf: Configuration,
  readFile: SchedulerFileReader = refuseFile,
): Promise<Scheduler> {
  const files: Record<string, SchedulerFile | undefined> = {};
  for (const [name, setting] of Object.entries(factory.settings ?? {})) {
    if (!setting.file) continue;
    const path = setting.keys.map((key) => conf[key]?.trim()).find(Boolean);
    files[name] = await readFile(path, setting.file);
  }
  const trackers = readSettings(trackerSettings, conf);
  const { heartbeatMs } = trackers;
  return factory({ conf, files, heartbeatMs, trackerExpiryMs: trackerExpiryMs(trackers) });
}

const refuseFile: SchedulerFileReader = async (path, { noun }) => {
  if (path === undefined) return undefined;
  const problem = `Cannot read the ${noun} ${path}, because this cluster has no local files.`;
  throw new HowdahError('UNSUPPORTED', `${problem} Give the scheduler options in its place.`);
};
