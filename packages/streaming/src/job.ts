import { HowdahError, readSettings, type Configuration, type JobBundle } from '@howdah/contracts';
import { vintSize, type RawComparator } from '@howdah/io';
import { bytesInput, textOutput, type AnyJob, type OutputFormat } from '@howdah/job-api';
import { configuredInput, configuredOutput, formatSettings } from '@howdah/job-api/framework';
import { readJobSettings } from '@howdah/mr-core/keys';
import { pipeCombiner } from './combiner.js';
import { pipeMapper, pipeReducer } from './runners.js';
import { Script, type Role } from './scripts/script.js';
import { readStreamingSettings, type StreamingSettings } from './settings.js';
import { PARTITION_BYTES, partitionedKeys, textSpans } from './span.js';
import { classNamed, shortName, stockClasses } from './stock/classes.js';
import { keyFieldComparator } from './stock/key-fields.js';

/** The name under which a task's process provides {@link streamingJob}. */
export const STREAMING_MODULE = 'howdah:streaming';

/** Streaming as a job to submit: what `hadoop-streaming.jar` is to Hadoop. */
export const streamingBundle: JobBundle = { code: `return require('${STREAMING_MODULE}');` };

/** A script or a stock class. With neither, the job's default is used. */
interface RoleImplementation<Stock> {
  readonly script?: Script;
  readonly stock?: Stock;
}

/**
 * The job that a Streaming configuration describes: Hadoop's `StreamJob`. The client and each task
 * call it when they load {@link streamingBundle}.
 *
 * ```text
 * map task:     records -> lines -> mapper -> lines -> pairs -> (combiner)
 * reduce task:  sorted pairs -> lines -> reducer -> lines -> part-00000
 * ```
 *
 * @throws `UNSUPPORTED` for a Java class that Howdah does not have.
 *
 * @example
 * ```ts
 * const conf = { 'stream.map.streamprocessor': 'tr a-z A-Z' };
 * const job = new BundledJob('upper', streamingBundle);
 * await runJob({ job, conf, input: 'in.txt', output: 'upper' });
 * ```
 *
 * @see [Streaming](manual:streaming)
 */
export function streamingJob(conf: Configuration): AnyJob {
  const settings = readStreamingSettings(conf);
  const aggregates = settings.reducer === 'aggregate';
  const mapper = implementationOf('mapper', settings.mapper, settings);
  const combiner = implementationOf(
    'combiner',
    settings.combiner ?? (aggregates ? 'aggregate' : 'IdentityReducer'),
    settings,
  );
  const reducer = implementationOf('reducer', settings.reducer, settings);
  const partitioner = implementationOf('partitioner', settings.partitioner, settings);
  const partitionScript = readJobSettings(conf).reducers === 0 ? undefined : partitioner.script;
  if (partitionScript && mapper.stock) {
    const problem = `A partitioner script reads the lines that a mapper prints, and ${settings.mapper} prints none.`;
    throw new HowdahError('UNSUPPORTED', `${problem} Make the mapper a script too.`);
  }
  const scripts = { mapper: mapper.script, partitioner: partitionScript };
  const prefixBytes = partitionScript ? PARTITION_BYTES : 0;
  return {
    input: configuredInput(conf, { bytes: true }) ?? bytesInput,
    map:
      mapper.stock ?? pipeMapper(scripts, settings.ignoresKey ?? readsPlainLines(conf), settings),
    combine: combiner.script
      ? pipeCombiner(
          combiner.script,
          settings,
          comparatorOf(settings, () => 0),
        )
      : combiner.stock,
    partition: partitioner.stock,
    sort: comparatorOf(
      settings,
      (bytes, start) => prefixBytes + vintSize(bytes, start + prefixBytes),
    ),
    reduce: reducer.script ? pipeReducer(reducer.script, settings) : reducer.stock,
    reducers: 1,
    output: outputOf(conf),
    codecs: {
      mapOutputKey: partitionScript ? partitionedKeys : textSpans,
      mapOutputValue: textSpans,
      outputKey: textSpans,
      outputValue: textSpans,
    },
  };
}

function implementationOf<R extends Role>(
  role: R,
  given: string,
  settings: StreamingSettings,
): RoleImplementation<ReturnType<(typeof stockClasses)[R][string]>> {
  const name = classNamed(role, given);
  if (name === undefined) return { script: new Script(role, given, settings) };
  return { stock: stockClasses[role][name]!(settings) as never };
}

function readsPlainLines(conf: Configuration): boolean {
  const { inputFormat = 'TextInputFormat' } = readSettings(formatSettings, conf);
  return ['TextInputFormat', 'JsonLinesInputFormat'].includes(shortName(inputFormat));
}

/** @param headerSize - How many bytes come before the text of a key. */
function comparatorOf(
  settings: StreamingSettings,
  headerSize: (bytes: Uint8Array, start: number) => number,
): RawComparator | undefined {
  const { comparator, comparatorOptions, keyFieldSeparator } = settings;
  if (comparator === undefined) return undefined;
  if (shortName(comparator) !== 'KeyFieldBasedComparator') {
    const problem = `Howdah runs no Java, and has no comparator of its own called ${comparator}.`;
    throw new HowdahError('UNSUPPORTED', `${problem} Use KeyFieldBasedComparator.`);
  }
  return keyFieldComparator(comparatorOptions, keyFieldSeparator, headerSize);
}

/** Streaming is written on Hadoop's old API, whose files are `part-00000` and not `part-r-00000`. */
function outputOf(conf: Configuration): OutputFormat {
  const format = configuredOutput(conf) ?? textOutput;
  const { outputFormat = '' } = readSettings(formatSettings, conf);
  if (/^(Csv|Tsv|JsonLines)/.test(shortName(outputFormat))) {
    const problem = `${outputFormat} takes fields, and a script prints lines.`;
    throw new HowdahError('UNSUPPORTED', `${problem} Use TextOutputFormat, and format them there.`);
  }
  return {
    ...format,
    open: (output) => format.open({ ...output, name: output.name.replace(/-[mr]-/, '-') }),
  };
}
