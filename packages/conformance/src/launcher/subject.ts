import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Address,
  AttemptId,
  LocalJob,
  QualifiedPath,
  Skipping,
  TaskLauncher,
  TaskSpec,
  TaskType,
  Umbilical,
} from '@howdah/contracts';
import type { LauncherFactory } from '@howdah/launcher-process';
import { inProcessLauncher } from '@howdah/mr-core';
import { temporaryFolder } from '@howdah/processes';
import { clausesOn, type Capability, type Trial } from '../clause.js';
import { expectThat } from '../expect.js';
import { COPY, jobCode } from './jobs.js';
import { launcherOptions } from './options.js';

/** Declares a clause of the launcher's spec. */
export const clause = clausesOn<LauncherSubject>();

/** What to start. By default, map 0 on one line, with an umbilical that allows everything. */
export interface Launch {
  readonly type?: TaskType;
  readonly partition?: number;
  readonly input?: string;
  readonly fileVersion?: string;
  readonly skipping?: Skipping;
  readonly umbilical?: Partial<Umbilical>;
  readonly signal?: AbortSignal;
  /** Runs it on a launcher that is known to be right, for comparison. */
  readonly isReference?: boolean;
}

/** An attempt that has been started. It is killed after the trial. */
export interface Started {
  readonly attempt: AttemptId;
  /** What `run` gave. */
  readonly ended: Promise<void>;
  kill(): void;
  /** Waits for `condition`, and fails if the attempt ends first. */
  until(what: string, condition: () => boolean): Promise<void>;
  /** The part file that it has committed, if it has. */
  committed(): string | undefined;
}

/** A fresh launcher, whose TaskTracker is simulated by the clause. */
export interface LauncherSubject {
  readonly launcher: TaskLauncher;
  readonly reference: TaskLauncher;
  /** Where a copy of map output is sure to fail. */
  readonly closingAddress: Address;
  /** A new job with this code, which is map-only unless `changes` say otherwise. */
  job(body: string, changes?: Partial<LocalJob>): LocalJob;
  /** A new local file. */
  file(content: string): QualifiedPath;
  start(job: LocalJob, launch?: Launch): Started;
  /** Runs another job's attempt to its end. That is how these clauses let time pass. */
  runAnother(): Promise<void>;
  /** Leaves a mark, which opens the gate of that name. */
  mark(name: string): void;
  isMarked(name: string): boolean;
  /** The size of each file in the launcher's folder, by its path there. */
  leftovers(): Map<string, number>;
}

/** The launcher's attempts cannot crash or block the TaskTracker. */
export const isIsolated: Capability<LauncherSubject> = {
  description: '`isIsolated: true`',
  isDeclaredBy: ({ launcher }) => launcher.isIsolated === true,
};

/** Makes a {@link LauncherSubject}. */
export async function openLauncher(
  factory: LauncherFactory,
  trial: Trial,
): Promise<LauncherSubject> {
  const { path: folder, remove } = await temporaryFolder();
  trial.defer(remove);
  const marks = join(folder, 'marks');
  mkdirSync(marks);
  const { options, closingAddress } = await launcherOptions(folder, trial);
  const [launcher, reference] = [factory(options), inProcessLauncher(options)];
  expectThat(
    typeof launcher?.run === 'function',
    'The factory should return a launcher, and not a promise or anything else.',
  );
  trial.defer(() => launcher.close());
  let serial = 0;

  function file(content: string): QualifiedPath {
    const path = join(folder, `file-${++serial}`);
    writeFileSync(path, content);
    return { scheme: 'file', path };
  }

  function job(body: string, changes: Partial<LocalJob> = {}): LocalJob {
    const id = `job_202601010000_${String(++serial).padStart(4, '0')}`;
    mkdirSync(join(folder, id, '_temporary'), { recursive: true });
    return {
      id,
      user: 'student',
      bundle: { code: jobCode(marks, body) },
      cache: [],
      output: { scheme: 'file', path: join(folder, id) },
      maps: 2,
      reduces: 0,
      ...changes,
      // Small enough that a few hundred lines spill.
      conf: { 'io.sort.mb': '0.05', ...changes.conf },
    };
  }

  function start(local: LocalJob, launch: Launch = {}): Started {
    const { type = 'map', partition = 0, input = 'a\n', fileVersion, skipping } = launch;
    const task = `${type[0]}_${String(partition).padStart(6, '0')}`;
    const attempt = `${local.id.replace('job', 'attempt')}_${task}_${++serial}`;
    const split = {
      file: file(input),
      fileVersion,
      offset: 0,
      sizeBytes: Buffer.byteLength(input),
    };
    const common = { job: local.id, attempt, partition, skipping };
    const spec: TaskSpec = type === 'map' ? { ...common, type, split } : { ...common, type };
    const controller = new AbortController();
    const ended = (launch.isReference ? reference : launcher).run(
      local,
      spec,
      { ...permissiveUmbilical, ...launch.umbilical },
      launch.signal ?? controller.signal,
    );
    let hasEnded = false;
    const settled = Promise.allSettled([ended]).then(() => (hasEnded = true));
    const kill = (): void => controller.abort(new Error('The attempt was killed.'));
    trial.defer(() => (kill(), settled));
    const part = join(local.output.path, '_temporary', attempt, `part-${type[0]}-${task.slice(3)}`);
    return {
      attempt,
      ended,
      kill,
      committed: () => (existsSync(part) ? readFileSync(part, 'utf8') : undefined),
      async until(what, condition) {
        while (!condition() && !hasEnded && existsSync(marks)) await sleep(2);
        if (!condition()) await ended;
        expectThat(condition(), `run resolved before ${what}.`);
      },
    };
  }

  return {
    launcher,
    reference,
    closingAddress,
    job,
    file,
    start,
    runAnother: () => start(job(COPY)).ended,
    mark: (name) => writeFileSync(join(marks, name), ''),
    isMarked: (name) => existsSync(join(marks, name)),
    leftovers: () => filesBelow(options.directory),
  };
}

/** A promise that never settles, like a request to a TaskTracker that has nothing new. */
export function never<T>(): Promise<T> {
  return new Promise(() => undefined);
}

const permissiveUmbilical: Umbilical = {
  statusUpdate: () => undefined,
  report: () => undefined,
  mapCompletions: never,
  fetchFailed: () => undefined,
  reportNextRecordRange: async () => undefined,
  commitPending: async () => undefined,
};

function filesBelow(directory: string): Map<string, number> {
  const names = existsSync(directory)
    ? readdirSync(directory, { recursive: true, encoding: 'utf8' })
    : [];
  return new Map(
    names.flatMap((name) => {
      const status = statSync(join(directory, name), { throwIfNoEntry: false });
      return status?.isFile() ? [[name, status.size] as const] : [];
    }),
  );
}

/** Expects an attempt to fail, and resolves to its error. */
export async function expectFailure(what: string, { ended }: Started): Promise<unknown> {
  const [result] = await Promise.allSettled([ended]);
  expectThat(result.status === 'rejected', `run should reject ${what}, but resolves.`);
  return result.reason;
}

/** Starts map number `partition` of a job that waits at a gate, and resolves once it is there. */
export async function startAtGate(
  { start, isMarked }: LauncherSubject,
  job: LocalJob,
  launch: Launch = {},
): Promise<Started> {
  const started = start(job, launch);
  await started.until("the job's code ran", () => isMarked(`started-${launch.partition ?? 0}`));
  return started;
}
