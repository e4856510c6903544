import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { conform, type ClauseResult } from '@howdah/conformance';
import { HowdahError } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import { emptyJunitFile, print, writeJunitFile } from '../conform/output.js';
import { explain, rowOf, type Report, type Row } from '../conform/report.js';
import { interruptibly } from '../interrupts.js';
import { shellCommand } from '../run/replay-command.js';
import type { GradeFlags } from './command.js';
import { gradeJob, LABS, type LabName } from '@howdah/course';

/** Carries out `howdah grade`. It is `howdah conform --strict`, in a form for learning by. */
export async function grade(name: LabName, folder: string, flags: GradeFlags): Promise<void> {
  const { seed, only, json, junit } = flags;
  await emptyJunitFile(junit);
  const module = join(resolveLocalPath(folder), `${name}.ts`);
  if (!existsSync(module)) {
    throw new HowdahError('NOT_FOUND', `There is no ${module}. "howdah lab ${name}" writes one.`);
  }

  const { profile } = LABS[name];
  const clauses: Row[] = [];
  const onResult = (result: ClauseResult): void => {
    const again = ['grade', name, folder, '--seed', String(seed), '--only', result.id];
    const row = withoutExcuse(name, result);
    clauses.push(row.status === 'failed' ? { ...row, replay: shellCommand(again) } : row);
    if (!json) print(rowOf(row, true));
  };
  await interruptibly(async (signal) => {
    const options = { module, seed, only, onResult, signal };
    await (name === 'job' ? gradeJob(options) : conform({ port: name, profile, ...options }));
  });

  const failures = clauses.filter((row) => row.status === 'failed');
  const conforms = failures.length === 0;
  const report: Report = {
    version: 1,
    port: name,
    module,
    profile,
    seed,
    strict: true,
    conforms,
    clauses,
  };
  await writeJunitFile(junit, report);
  const passed = clauses.filter(({ status }) => status === 'passed').length;
  const score = `${passed} of ${passed + failures.length} clauses pass.`;
  // Each step builds on the one before, so the first failure is the one to work on.
  const [first] = failures;
  if (json) process.stdout.write(`${JSON.stringify(report)}\n`);
  else print(first ? `\n${explain(first, seed)}\n\n${score}` : `\n${score}`);
  if (first) throw new HowdahError('INVALID_ARGUMENT', `The lab is not done. Next is ${first.id}.`);
}

/** A suite skips what an adapter does not claim to do, but a lab is the task of doing it. */
function withoutExcuse(name: LabName, result: ClauseResult): ClauseResult {
  if (result.status !== 'skipped' || LABS[name].mayBeSkipped?.includes(result.id)) return result;
  const { needs, ...clause } = result;
  return { ...clause, status: 'failed', problem: `This lab asks for ${needs}.` };
}
