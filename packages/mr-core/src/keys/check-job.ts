import { readSettings, type Configuration, type JobBundle, type Setting } from '@howdah/contracts';
import { configuredInput, configuredOutput, formatSettings } from '@howdah/job-api/framework';
import type { Job } from '../job/job.js';
import { jobSettings } from '../settings.js';
import { isStreaming, streamingSettings } from '../streaming-settings.js';
import { checkAfterStart, checkKeys } from './check.js';
import { checkCodecClasses, checkPartClasses, partSettings } from './classes.js';
import { perJobSettings } from './honoured.js';
import { DEFAULT_FILE_SYSTEM_KEYS, pathSettings } from './paths.js';
import { refusal } from './refusal.js';

/** A job's code and its position in its chain. */
export interface JobPlace {
  /** Its code, if it has been bundled. */
  readonly bundle?: JobBundle;
  /** Its place in its chain, from 0. */
  readonly index: number;
  readonly chainLength: number;
  /** Told of keys in the job's file that have no effect there. */
  readonly notify?: (message: string) => void;
}

/**
 * Checks the keys that a job is given beside its file, before that file is loaded. A cluster's own
 * keys are not among them, since those serve all kinds of jobs.
 * @throws `UNSUPPORTED`, `INVALID_ARGUMENT`
 */
export function checkGivenKeys(conf: Configuration, bundle?: JobBundle): void {
  checkKeys(conf);
  checkValues(conf);
  if (isStreaming(bundle)) {
    const reason = "Streaming's files are always called part-NNNNN. Rename them afterwards.";
    return refuseChanged([jobSettings.outputBaseName], conf, reason);
  }
  const parts: readonly Setting<unknown>[] = Object.values(partSettings);
  refuseChanged(
    Object.values<Setting<unknown>>(streamingSettings).filter((one) => !parts.includes(one)),
    conf,
    'Only `howdah streaming` reads it. Leave it out, and say the same in the job file.',
  );
}

/**
 * Checks the keys in a job's file, and that the job has the parts that any keys name.
 * @param conf - All of its keys, wherever they were set.
 * @throws `UNSUPPORTED`, `INVALID_ARGUMENT`
 */
export function checkJobKeys(job: Job, conf: Configuration, place: JobPlace): void {
  checkGivenKeys(job.conf, place.bundle);
  const pathKeys = Object.values(pathSettings).flatMap(({ keys }) => keys);
  for (const key of [...pathKeys, ...DEFAULT_FILE_SYSTEM_KEYS]) {
    const reason = 'A job file names no paths. Give them to the command, or to `runJob`.';
    if (job.conf[key]) throw refusal(key, job.conf[key], reason);
  }
  checkAfterStart(job.conf, () => false, place.notify);
  checkValues(conf);
  const streams = isStreaming(place.bundle);
  checkPartClasses(job, conf, streams);
  // The classes of a chain's input and output do not concern what its jobs pass to one another.
  const forInput = place.index === 0 ? conf : job.conf;
  const forOutput = place.index === place.chainLength - 1 ? conf : job.conf;
  checkCodecClasses(job, forOutput, streams);
  if (!streams) checkFormats(job, forInput, forOutput);
}

function checkValues(conf: Configuration): void {
  readSettings(Object.fromEntries(perJobSettings.entries()), conf);
}

function checkFormats(job: Job, forInput: Configuration, forOutput: Configuration): void {
  const input = configuredInput(forInput);
  if (input && [...job.sources.values()].some((source) => source.input !== input)) {
    const reason = 'This job chooses its own format. Change `input` in its file.';
    refuseChanged([formatSettings.inputFormat], forInput, reason);
  }
  const output = configuredOutput(forOutput);
  if (output && job.output !== output) {
    const reason = 'This job chooses its own format. Change `output` in its file.';
    refuseChanged([formatSettings.outputFormat], forOutput, reason);
  }
}

/** Refuses any of `settings` that `conf` gives a value other than its default. */
function refuseChanged(
  settings: readonly Setting<unknown>[],
  conf: Configuration,
  reason: string,
): void {
  for (const setting of settings) {
    for (const key of setting.keys) {
      const value = conf[key];
      if (value === undefined) continue;
      if (readSettings({ setting }, conf).setting === setting.default) break;
      throw refusal(key, value, reason);
    }
  }
}
