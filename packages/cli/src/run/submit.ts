import { Console } from 'node:console';
import type { JobRequest } from '@howdah/cluster';
import { HowdahError, type HowdahEvent } from '@howdah/contracts';
import { namesIn, PORT_NAMES } from '@howdah/loader/ports';
import { JobFailure, type JobResult } from '@howdah/mr-core';
import { openCluster, runJob, type EmbeddedOptions, type JobSource } from '@howdah/supervisor';
import { expectPassingBytes } from '@howdah/system/garbage';
import { chosenUser } from '../cluster-option.js';
import { interruptibly, type Unguarded } from '../interrupts.js';
import { HadoopLog } from './hadoop-log.js';
import { noteEvents } from './notes.js';
import { JobProgress } from './progress.js';
import { stoppedByRejections } from './rejections.js';
import { replayCommand } from './replay-command.js';
import { resultAsJson, resultAsText } from './result.js';
import { appendResult, checkResultsFile } from './results-file.js';
import type { SubmitOptions } from './submit-options.js';
import { openTrace } from './trace.js';

type Request = JobRequest<JobSource> & EmbeddedOptions;

/** What runs a job when there is no `--cluster`. */
export type Engine = (request: Request) => Promise<JobResult>;

/** Runs a job on `--cluster` or on `engine`, and prints its progress and its result. */
export async function submit(
  request: JobRequest<JobSource>,
  options: SubmitOptions,
  engine: Engine = runJob,
): Promise<JobResult> {
  const { cluster, replay, json, results, faults } = options;
  checkSubmitOptions(options, request.output);

  // Some of the job's code runs in this process, and what it logs is not the result.
  globalThis.console = new Console(process.stderr);
  const isLikeHadoop = options.logFormat === 'hadoop';
  const progress = new (isLikeHadoop ? HadoopLog : JobProgress)(process.stderr);
  const note = noteEvents((line) => progress.printLine(line));
  const trace = options.trace === undefined ? undefined : openTrace(options.trace);
  const fullRequest: Request = {
    ...request,
    ...namesIn(options, PORT_NAMES),
    replay,
    faults,
    onStatus(status) {
      trace?.reveal();
      progress.show(status);
    },
    onTrouble: (message) => progress.printLine(message),
    onOutput: (_attempt, text) => progress.print(text),
    onEvent(event: HowdahEvent) {
      trace?.write(event);
      note(event);
    },
  };
  function run(interrupt?: AbortSignal, aroundJobCode?: Unguarded): Promise<JobResult> {
    return stoppedByRejections(interrupt, (signal) => {
      const stoppable = { ...fullRequest, signal, aroundJobCode };
      return cluster ? runOn(cluster, stoppable) : engine(stoppable);
    });
  }
  process.on('exit', refuseSuccess);
  // Without a cluster, the DataNodes are in this process.
  const restoreCollector = expectPassingBytes();
  try {
    // A replayed task may loop forever in this process, and then a Ctrl-C handler would never run.
    const result = await (replay === undefined ? interruptibly(run) : run());
    progress.stop();
    const output = replay === undefined ? request.output : undefined;
    if (json) process.stdout.write(resultAsJson(result, output));
    else if (!isLikeHadoop) process.stdout.write(resultAsText(result, output));
    if (results) appendResult(results, resultAsJson(result, output));
    return result;
  } catch (error) {
    throw error instanceof JobFailure && error.replay && replay === undefined
      ? withReplay(error, error.replay)
      : error;
  } finally {
    process.off('exit', refuseSuccess);
    restoreCollector();
    progress.stop();
    trace?.close();
  }
}

/** The job's code can end this process too, and that must not look like success. */
function refuseSuccess(code: number): void {
  if (code !== 0) return;
  process.stderr.write(
    "howdah: The job's code ended the command. It must not call process.exit().\n",
  );
  process.exitCode = 1;
}

async function runOn(directory: string, request: Request): Promise<JobResult> {
  const cluster = await openCluster(directory, { onEvent: request.onEvent, user: chosenUser() });
  try {
    return await cluster.runJob(request);
  } finally {
    await cluster.close();
  }
}

/** Refuses options that do not go together, or with the job's output, before anything starts. */
export function checkSubmitOptions(options: SubmitOptions, output = ''): void {
  checkClusterOptions(output, options);
  checkFaults(options);
  if (options.results) checkResultsFile(options.results);
}

function checkClusterOptions(output: string, options: SubmitOptions): void {
  const adapter = PORT_NAMES.find((port) => options[port] !== undefined);
  if (options.cluster && adapter) {
    const advice = `Give --${adapter} to \`howdah cluster start\`, or run the job without a cluster.`;
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `A cluster's ${adapter} is chosen when it starts. ${advice}`,
    );
  }
  if (!options.cluster && output.startsWith('hdfs:')) {
    const problem =
      'Without a cluster, HDFS is deleted when the command ends, and the output would be lost.';
    throw new HowdahError('INVALID_ARGUMENT', `${problem} Name a local folder, or use --cluster.`);
  }
}

function checkFaults(options: SubmitOptions): void {
  const other = (['cluster', 'replay'] as const).find((name) => options[name] !== undefined);
  if (options.faults === undefined || !other) return;
  const problem = `--faults needs a whole job on the temporary cluster, so it cannot go with --${other}.`;
  const variables = other === 'cluster' ? 'HOWDAH_FAULTS or HOWDAH_CLUSTER' : 'HOWDAH_FAULTS';
  throw new HowdahError('INVALID_ARGUMENT', `${problem} Leave one out, or unset ${variables}.`);
}

function withReplay(failure: JobFailure, task: string): HowdahError {
  const advice = 'To run that task alone (for a debugger, add --inspect-brk after node):';
  return new HowdahError(failure.code, `${failure.message}\n${advice}\n  ${replayCommand(task)}`, {
    cause: failure,
  });
}
