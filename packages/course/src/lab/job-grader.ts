import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ConformOptions } from '@howdah/conformance';
import { HowdahError } from '@howdah/contracts';
import type { IsolatedResult } from '@howdah/isolation';
import { bundleJob } from '@howdah/loader';
import { temporaryFolder } from '@howdah/processes';
import { PACKAGE_ROOT } from '../package-files.js';
import { expectedVisits, jobClauses, type JobCase } from './job-clauses.js';
import { runLabJob, type Counters } from './job-run.js';

const HANDOUT = new URL('labs/job/starter/README.md', PACKAGE_ROOT).href;
const MAX_LINES_SHOWN = 12;

/** Checks a job against the job lab's clauses. Each is a real run, in a process of its own. */
export async function gradeJob(options: Omit<ConformOptions, 'port'>): Promise<void> {
  const { module, only, seed = 1, onResult, signal } = options;
  const chosen = jobClauses.filter(({ id }) => only === undefined || id === only.toUpperCase());
  if (chosen.length === 0) {
    const problem = `There is no clause ${only} here. The lab has JOB-1 to JOB-${jobClauses.length}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  // So that a syntax error is reported once, and not by every clause.
  await bundleJob(module);
  const scratch = await temporaryFolder();
  try {
    for (const { given, ...clause } of chosen) {
      const jobCase = given(randomOf(`${seed} ${clause.id}`));
      const result = await checkCase(module, jobCase, join(scratch.path, clause.id), signal);
      onResult?.({ ...clause, link: HANDOUT, ...result });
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

async function checkCase(
  module: string,
  jobCase: JobCase,
  folder: string,
  signal?: AbortSignal,
): Promise<IsolatedResult> {
  const files = jobCase.files.map((lines) => lines.map((line) => [line].flat().join('\t')));
  await mkdir(join(folder, 'in'), { recursive: true });
  for (const [index, lines] of files.entries()) {
    await writeFile(join(folder, 'in', `clicks-${index}`), `${lines.join('\n')}\n`);
  }
  const counterexample = firstLines(
    files.flatMap((lines, index) =>
      lines.map((line) => `clicks-${index}: ${JSON.stringify(line)}`),
    ),
  );

  const { reducers = 1, gapSeconds } = jobCase;
  const conf: Record<string, string> =
    gapSeconds === undefined ? {} : { 'visits.gap.seconds': String(gapSeconds) };
  const run = await runLabJob({ job: module, reducers, conf }, folder, signal);
  if (run.status === 'failed') {
    const stderr = run.details && firstLines(run.details.split('\n'));
    return { status: 'failed', problem: run.problem, counterexample, stderr };
  }
  const problem = problemOf(jobCase, await outputIn(folder), run.counters);
  return problem === undefined
    ? { status: 'passed' }
    : { status: 'failed', problem, counterexample };
}

/** The output's lines, sorted by visitor. The sort is stable, so one visitor's lines keep their order. */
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
  const counted = Number(counters.Visits?.BAD_LINES ?? 0);
  if (counted !== bad) return `The counter BAD_LINES should be ${bad}, but is ${counted}.`;
  const shuffled = counters['Map-Reduce Framework']?.REDUCE_INPUT_RECORDS ?? Infinity;
  if (shuffled <= (jobCase.maxShuffled ?? Infinity)) return undefined;
  return `The visits are right, but ${shuffled} records reached the reducers.`;
}

function firstLines(lines: readonly string[]): string {
  const more = lines.length - MAX_LINES_SHOWN;
  return [...lines.slice(0, MAX_LINES_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}
