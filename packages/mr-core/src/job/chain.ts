import {
  HowdahError,
  overlay,
  readSettings,
  required,
  type Configuration,
} from '@howdah/contracts';
import {
  exactSequenceFileOutput,
  sequenceFileInput,
  textInput,
  type AnyJob,
  type InputFormat,
} from '@howdah/job-api';
import {
  configuredInput,
  configuredOutput,
  formatSettings,
  withSettings,
} from '@howdah/job-api/framework';
import { configuredCodecs } from '../keys/classes.js';
import { perJobSettings } from '../keys/honoured.js';
import { jobSettings } from '../settings.js';
import { flowWiringIn, wiredIntoFlow } from './flow-wiring.js';
import { resolveJob, type Job } from './job.js';
import { invalidJob, validateJob } from './validation.js';

/** The key that tells a task which job of a chain it belongs to, counted from 0. */
export const STAGE_KEY = 'howdah.chain.stage';

/**
 * The jobs that a module stands for, each wired to the next. A single job is a chain of one.
 * @param hasSeenConf - Whether the module made them from the configuration. Formats that it chose
 *   are then kept; otherwise a format class in the configuration overrides them.
 * @throws `INVALID_JOB`
 */
export function resolveChain(exported: unknown, conf: Configuration, hasSeenConf: boolean): Job[] {
  const given: unknown[] = Array.isArray(exported) ? exported : [exported];
  const stages: AnyJob[] = given.map(validateJob);
  if (stages.length === 0) throw invalidJob('A chain needs at least one job.');
  if (stages.slice(1).some(({ inputs }) => inputs))
    throw invalidJob('Only the first job of a chain may have "inputs".');

  const stageAt = (index: number): AnyJob => required(stages[index], 'a job of the chain');
  const change = (index: number, parts: AnyJob): AnyJob =>
    (stages[index] = { ...stageAt(index), ...parts });
  const last = stages.length - 1;
  const confAt = (index: number): Configuration =>
    overlay(perJobSettings, stageAt(index).conf ?? {}, conf);
  change(last, { codecs: { ...configuredCodecs(confAt(last)), ...stageAt(last).codecs } });
  const { input, inputs } = stageAt(0);
  if (!inputs && !(hasSeenConf && input)) change(0, { input: configuredInput(confAt(0)) ?? input });
  const { output } = stageAt(last);
  if (!(hasSeenConf && output)) change(last, { output: configuredOutput(confAt(last)) ?? output });
  for (let index = 0; index < last; index++) {
    const [stage, next] = [stageAt(index), stageAt(index + 1)];
    // Unless either side has a format of its own, the next job gets exactly the emitted values.
    if (stage.output || next.input) {
      change(index + 1, { input: laterInput(next) });
      continue;
    }
    change(index, { output: exactSequenceFileOutput });
    const job = resolveJob(stage);
    const codecs =
      reducersOf(job, stages.length, conf) === 0 ? job.mapOnlyCodecs : job.outputCodecs;
    change(index + 1, { input: sequenceFileInput.with(codecs) });
  }
  const wiring = flowWiringIn(conf);
  if (wiring) change(0, wiredIntoFlow(stageAt(0), wiring));
  const kept = wiring?.isIntermediate ? undefined : last;
  return stages
    .map(resolveJob)
    .map((job, index) => (index === kept ? job : { ...job, namedOutput: refuseNamedOutput }));
}

/** How many reduce tasks one of a chain's jobs gets. */
export function reducersOf(job: Job, chainLength: number, conf: Configuration): number {
  const { asked } = readSettings({ asked: jobSettings.reducers }, conf);
  const own = job.reducers ?? (job.isMapOnly ? 0 : undefined);
  // In a chain or a flow, one job's result may depend on its count, as a final sort's does.
  const isAlone = chainLength === 1 && !flowWiringIn(conf);
  return (isAlone ? (asked ?? own) : (own ?? asked)) ?? 1;
}

/** A record delimiter that was asked for is that of the chain's input. Its own jobs write lines. */
function laterInput({ input = textInput, conf = {} }: AnyJob): InputFormat<unknown, unknown> {
  const [key] = formatSettings.recordDelimiter.keys;
  return withSettings(input, ({ [key]: _asked, ...rest }) =>
    conf[key] === undefined ? rest : { ...rest, [key]: conf[key] },
  );
}

function refuseNamedOutput(): never {
  throw new HowdahError(
    'BAD_RECORD',
    "Only a chain's last job may have named outputs, or the one with a flow's output: what the others write is removed.",
  );
}
