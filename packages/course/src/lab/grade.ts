import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  conform,
  type ClauseResult,
  type ConformOptions,
  type SchedulerProfile,
} from '@howdah/conformance';
import { HowdahError } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import { LABS, type Lab, type LabName } from '../catalog.js';
import { gradeJob } from './job-grader.js';
import { checkLabName } from './lab-name.js';

/** Which clauses to check, and with which seed. By default all of them, with the seed 1. */
export type GradeOptions = Pick<ConformOptions, 'seed' | 'only' | 'onResult' | 'signal'>;

/** The result of grading one folder. */
export interface LabGrade {
  /** The absolute path of the file that was graded. */
  readonly module: string;
  /** The scheduling policy that was checked too, in the scheduler lab. */
  readonly profile?: SchedulerProfile;
  /** True if no clause failed. In a lab, a `SHOULD` counts as much as a `MUST`. */
  readonly passed: boolean;
  /** In the order of the handout's steps, so the first failure is the one to fix next. */
  readonly clauses: readonly ClauseResult[];
}

/**
 * Checks the file `<name>.ts` in `folder` against each of the lab's clauses. The student's code
 * runs in other processes, but with your rights: this is not a sandbox.
 *
 * @example
 * ```ts
 * const { passed, clauses } = await gradeLab('storage', 'handed-in/17', { seed: 4711 });
 * ```
 *
 * @throws `NOT_FOUND` if the file is missing; `INVALID_ARGUMENT` or `INVALID_JOB` if it does not compile.
 * @see [Labs](manual:labs)
 */
export async function gradeLab(
  name: LabName,
  folder: string,
  options: GradeOptions = {},
): Promise<LabGrade> {
  checkLabName(name);
  const lab = LABS[name];
  const module = join(resolveLocalPath(folder), `${name}.ts`);
  if (!existsSync(module)) {
    throw new HowdahError('NOT_FOUND', `There is no ${module}. "howdah lab ${name}" writes one.`);
  }

  const { profile } = lab;
  const clauses: ClauseResult[] = [];
  function onResult(result: ClauseResult): void {
    const graded = failIfSkipped(lab, result);
    clauses.push(graded);
    options.onResult?.(graded);
  }
  const request = { ...options, module, onResult };
  await (name === 'job' ? gradeJob(request) : conform({ ...request, port: name, profile }));
  return { module, profile, passed: clauses.every(({ status }) => status !== 'failed'), clauses };
}

/** A suite skips the clauses of a capability that the adapter lacks. A lab requires the capability. */
function failIfSkipped({ mayBeSkipped }: Lab, result: ClauseResult): ClauseResult {
  if (result.status !== 'skipped' || mayBeSkipped?.includes(result.id)) return result;
  const { needs, ...clause } = result;
  return { ...clause, status: 'failed', problem: `This lab asks for ${needs}.` };
}
