import { execFile, type ExecFileException } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { ConformOptions } from '@howdah/conformance';
import type { Verdict } from '@howdah/isolation';
import { HowdahError } from '@howdah/contracts';
import { bundleJob } from '@howdah/loader';
import { temporaryFolder } from '@howdah/processes';
import { expectedVisits, jobClauses, type JobCase } from './job-clauses.js';
import { PACKAGE_ROOT } from './labs.js';

const HOWDAH = fileURLToPath(new URL('dist/howdah.js', PACKAGE_ROOT));
const HANDOUT = new URL('labs/job/starter/README.md', PACKAGE_ROOT).href;
const DEADLINE_MS = 60_000;
const MAX_LINES_SHOWN = 12;

type Counters = Record<string, Record<string, number> | undefined>;

/** Tries a job against the job lab's clauses. Each is a real run, in a process of its own. */
export async function gradeJob(options: Omit<ConformOptions, 'port'>): Promise<void> {
  const { module, only, seed, onResult, signal } = options;
  const chosen = jobClauses.filter(({ id }) => only === undefined || id === only.toUpperCase());
  if (chosen.length === 0) {
    const problem = `There is no clause ${only} here. The lab has JOB-1 to JOB-${jobClauses.length}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  // So that a syntax error is told once, and not by every clause.
  await bundleJob(module);
  const scratch = await temporaryFolder();
  try {
    for (const { given, ...clause } of chosen) {
      const jobCase = given(randomOf(`${seed} ${clause.id}`));
      const verdict = await tryCase(module, jobCase, join(scratch.path, clause.id), signal);
      onResult?.({ ...clause, link: HANDOUT, ...verdict });
    }
  } finally {
    await scratch.remove();
  }
}

function randomOf(seed: string): (below: number) => number {
  let draws = 0;
  return (below) =>
    createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % below;
}

async function tryCase(
  module: string,
  jobCase: JobCase,
  folder: string,
  signal?: AbortSignal,
): Promise<Verdict> {
  const files = jobCase.files.map((lines) => lines.map((line) => [line].flat().join('\t')));
  await mkdir(join(folder, 'in'), { recursive: true });
  for (const [index, lines] of files.entries()) {
    await writeFile(join(folder, 'in', `clicks-${index}`), `${lines.join('\n')}\n`);
  }
  const counterexample = shown(
    files.flatMap((lines, index) =>
      lines.map((line) => `clicks-${index}: ${JSON.stringify(line)}`),
    ),
  );

  const run = await runCase(module, jobCase, folder, signal);
  const problem = run.problem ?? problemOf(jobCase, await outputIn(folder), run.counters);
  if (problem === undefined) return { status: 'passed' };
  return { status: 'failed', problem, counterexample, stderr: run.stderr };
}

async function runCase(
  module: string,
  { reducers = 1, gapSeconds }: JobCase,
  folder: string,
  signal?: AbortSignal,
): Promise<{ counters: Counters; problem?: string; stderr?: string }> {
  const args = [
    ...[HOWDAH, 'run', module, 'in', 'out', '--json', '--reducers', String(reducers)],
    // With these adapters the tasks run in that one process, so killing it ends a job that spins.
    ...['--transport', 'inproc', '--storage', 'memory'],
    ...(gapSeconds === undefined ? [] : ['-D', `visits.gap.seconds=${gapSeconds}`]),
  ];
  const env = { ...process.env, HOWDAH_CLUSTER: undefined };
  const limits = { signal, timeout: DEADLINE_MS, killSignal: 'SIGKILL' } as const;
  try {
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      cwd: folder,
      env,
      ...limits,
    });
    return JSON.parse(stdout.trimEnd().split('\n').at(-1)!) as { counters: Counters };
  } catch (error) {
    signal?.throwIfAborted();
    const { killed, stderr = '' } = error as ExecFileException;
    if (killed)
      return { counters: {}, problem: `The job had not ended after ${DEADLINE_MS / 1000} s.` };
    // Progress comes before the reason, and a command for files that will be gone comes after it.
    const reason = stderr.slice(Math.max(0, stderr.lastIndexOf('howdah: '))).split('\n\n')[0]!;
    return { counters: {}, problem: 'The job failed.', stderr: shown(reason.trim().split('\n')) };
  }
}

/** Every line, by visitor. The sort is stable, so one visitor's lines keep their order. */
async function outputIn(folder: string): Promise<string[]> {
  const parts = (await readdir(join(folder, 'out'))).filter((name) => name.startsWith('part-'));
  const texts = await Promise.all(parts.map((name) => readFile(join(folder, 'out', name), 'utf8')));
  const visitorOf = (line: string): string => line.split('\t')[0]!;
  const lines = texts.join('').split('\n').slice(0, -1);
  return lines.sort((a, b) => visitorOf(a).localeCompare(visitorOf(b)));
}

function problemOf(jobCase: JobCase, output: string[], counters: Counters): string | undefined {
  const expected = expectedVisits(jobCase);
  const quoted = (line?: string): string => (line === undefined ? 'nothing' : JSON.stringify(line));
  for (let at = 0; at < Math.max(expected.length, output.length); at++) {
    if (output[at] === expected[at]) continue;
    return `Line ${at + 1} should be ${quoted(expected[at])}, but the job wrote ${quoted(output[at])}.`;
  }
  const bad = jobCase.files.flat().filter((line) => typeof line === 'string').length;
  const counted = counters.Visits?.BAD_LINES ?? 0;
  if (counted !== bad) return `The counter BAD_LINES should be ${bad}, but is ${counted}.`;
  const shuffled = counters['Map-Reduce Framework']?.REDUCE_INPUT_RECORDS ?? Infinity;
  if (shuffled <= (jobCase.maxShuffled ?? Infinity)) return undefined;
  return `The visits are right, but ${shuffled} records reached the reducers.`;
}

function shown(lines: readonly string[]): string {
  const more = lines.length - MAX_LINES_SHOWN;
  return [...lines.slice(0, MAX_LINES_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}
