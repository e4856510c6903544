import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { HowdahError, type HowdahEvent } from '@howdah/contracts';
import { exampleFile, examples, isExample } from '@howdah/jobs';
import { runJob } from '@howdah/supervisor';
import { interruptibly } from '../interrupts.js';
import { checkSpelling, likelyMeant } from '../spelling.js';
import type { RunOptions } from './command.js';
import { JobProgress } from './progress.js';
import { resultAsJson, resultAsText } from './result.js';
import { openTrace } from './trace.js';

/** Carries out `howdah run`. */
export async function run(
  name: string,
  paths: readonly string[],
  options: RunOptions,
): Promise<void> {
  const { define: conf = {}, json, trace: traceFile, ...rest } = options;
  const job = findJob(name);
  const input = paths.slice(0, -1);
  const output = paths.at(-1)!;
  if (input.length === 0) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `Name an input and an output: howdah run ${name} <input>... <output>`,
    );
  }
  if (output.startsWith('hdfs:')) {
    const problem = "This command's HDFS ends with it, and the output would be lost.";
    throw new HowdahError('INVALID_ARGUMENT', `${problem} Name a local folder.`);
  }
  checkSpelling(conf);

  // Some of the job's code runs in this process, and what it logs is not the result.
  globalThis.console = new Console(process.stderr);
  const progress = new JobProgress(process.stderr);
  const trace = traceFile === undefined ? undefined : openTrace(traceFile);
  const status = await interruptibly((signal) =>
    runJob({
      ...rest,
      job,
      input,
      output,
      conf,
      signal,
      onStatus: (status) => progress.show(status),
      onOutput: (_attempt, text) => progress.print(text),
      onEvent(event: HowdahEvent) {
        trace?.write(event);
        progress.note(event);
      },
    }),
  ).finally(() => {
    progress.stop();
    trace?.close();
  });
  process.stdout.write(json ? resultAsJson(status, output) : resultAsText(status, output));
}

function findJob(name: string): string | URL {
  if (isExample(name)) return exampleFile(name);
  if (existsSync(name) || /[./]/.test(name)) return name;
  const names = Object.keys(examples);
  const meant = likelyMeant(name, names);
  const hint = meant ? `Did you mean ${meant}?` : `The examples are ${names.join(', ')}.`;
  throw new HowdahError('NOT_FOUND', `There is no example or job file "${name}". ${hint}`);
}
