import { HowdahError, readSettings, type Configuration } from '@howdah/contracts';
import { jobControlSettings, refusal } from '@howdah/mr-core/keys';
import { sparkSettings } from './settings.js';

const SKIPPING = 'skipping of bad records';
const PARTIAL_SUCCESS = 'way to succeed without some of its tasks';
const MEMORY = "limit on a task's memory, other than -Xmx in mapred.child.java.opts";

/** What only the JobTracker does, by the setting that asks for it. */
const UNSUPPORTED_FEATURES = {
  mapMaxSkip: SKIPPING,
  reduceMaxSkip: SKIPPING,
  mapMaxFailuresPercent: PARTIAL_SUCCESS,
  reduceMaxFailuresPercent: PARTIAL_SUCCESS,
  mapMemoryMb: MEMORY,
  reduceMemoryMb: MEMORY,
  queue: "job queues, other than Spark's own",
  priority: "job priorities, other than Spark's own",
} as const satisfies Partial<Record<keyof typeof jobControlSettings, string>>;

/**
 * Refuses a configuration that asks for something that a job on Spark cannot have.
 * @throws `UNSUPPORTED`; `INVALID_ARGUMENT` for a bad value.
 */
export function checkSupported(conf: Configuration): void {
  readSettings(sparkSettings, conf);
  const values = readSettings(jobControlSettings, conf);
  for (const name of Object.keys(UNSUPPORTED_FEATURES) as (keyof typeof UNSUPPORTED_FEATURES)[]) {
    const { keys, default: usual } = jobControlSettings[name];
    if (values[name] === usual) continue;
    const remedy = `Leave out ${keys.find((key) => key in conf)}, or run the job without Spark.`;
    throw new HowdahError(
      'UNSUPPORTED',
      `The Spark engine has no ${UNSUPPORTED_FEATURES[name]}. ${remedy}`,
    );
  }
}

/**
 * Refuses paths on Howdah's own HDFS, which would otherwise be read as local names with a colon.
 * @throws `UNSUPPORTED`
 */
export function checkReachable(paths: readonly string[]): void {
  const path = paths.find((text) => text.startsWith('hdfs:'));
  if (path === undefined) return;
  throw new HowdahError(
    'UNSUPPORTED',
    `The Spark engine has no HDFS for ${path}. Use a local path, or webhdfs://host:port/path.`,
  );
}

/**
 * Refuses a `spark.` key whose value differs from the one that Spark was started with.
 * @throws `UNSUPPORTED`
 */
export function checkSameSpark(conf: Configuration, first: Configuration): void {
  const key = Object.keys(conf).find((one) => one.startsWith('spark.') && conf[one] !== first[one]);
  if (key === undefined) return;
  throw refusal(key, conf[key]!, 'Spark has started already. Give the key to the first job too.');
}
