import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  attemptId,
  taskId,
  type Address,
  type FileSplit,
  type LocalJob,
  type QualifiedPath,
  type Skipping,
  type TaskLauncher,
  type TaskSpec,
  type TaskType,
  type Umbilical,
} from '@howdah/contracts';
import type { LauncherFactory, LauncherOptions } from '@howdah/launcher-process';
import { inProcessLauncher } from '@howdah/mr-core';
import { temporaryFolder } from '@howdah/processes';
import { createSecret } from '@howdah/rpc';
import { systemRandom } from '@howdah/system';
import { tcp } from '@howdah/transport-tcp';
import { clausesOn, type Capability, type Trial } from '../clause.js';
import { expectThat } from '../expect.js';
import { startAttempt, type Started } from './attempts.js';
import { COPY, jobCode } from './jobs.js';
import { launcherOptions, type KnownCluster } from './options.js';

/** Declares a clause of the launcher's spec. */
export const clause = clausesOn<LauncherSubject>();

/** What to start. By default, a new attempt of map 0 on one line, on the subject's launcher. */
export interface Launch {
  readonly type?: TaskType;
  readonly partition?: number;
  /** The last part of its id. */
  readonly number?: number;
  readonly input?: string;
  readonly split?: Partial<FileSplit>;
  readonly skipping?: Skipping;
  /** How its TaskTracker answers. */
  readonly answers?: Partial<Umbilical>;
  /** Whether its signal is aborted before `run` is called. */
  readonly isKilled?: boolean;
  readonly on?: TaskLauncher;
}

/** A fresh launcher, whose TaskTracker is simulated by the clause. */
export interface LauncherSubject {
  readonly trial: Trial;
  readonly launcher: TaskLauncher;
  /** The launcher's folder. */
  readonly directory: string;
  /** A launcher that is known to be right, for comparison. */
  readonly reference: TaskLauncher;
  /** At first its NameNode is at `closingAddress`. */
  readonly cluster: KnownCluster;
  /** Where a copy of map output is sure to fail. */
  readonly closingAddress: Address;
  /** Another launcher from the factory. It is closed after the trial. */
  open(directory: string, changes?: Partial<LauncherOptions>): TaskLauncher;
  /** A path that nothing has yet. */
  newPath(name: string): string;
  /** A new job with this code, which is map-only unless `changes` say otherwise. */
  job(body: string, changes?: Partial<LocalJob>): LocalJob;
  /** A new local file. */
  file(content: string | Uint8Array): QualifiedPath;
  task(job: LocalJob, launch?: Launch): TaskSpec;
  /** Starts an attempt, which is killed after the trial. */
  start(job: LocalJob, launch?: Launch): Started;
  /** Runs another job's attempt to its end. That is how these clauses let time pass. */
  runAnother(): Promise<void>;
  /** Leaves a mark, which opens the gate of that name. */
  mark(name: string): void;
  isMarked(name: string): boolean;
  /** The process id that a job has put in a mark. */
  pidIn(name: string): number;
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
  // It takes the place of every daemon, and closes each connection at once.
  const server = await tcp().listen((connection) => connection.close());
  trial.defer(() => server.close());
  const cluster = { secret: createSecret('owner', systemRandom), nameNode: server.address };
  // Neither it nor its parent exists, and a shell or a URL needs its name quoted.
  const directory = join(folder, 'local', 'nöde 1');
  const launcher = open(directory);
  // Past the numbers that clauses choose for themselves.
  let serial = 100;
  const newPath = (name: string): string => join(folder, `${name}-${++serial}`);

  function open(own: string, changes?: Partial<LauncherOptions>): TaskLauncher {
    const made = factory({ ...launcherOptions(own, cluster), ...changes });
    expectThat(
      typeof made?.run === 'function',
      'The factory should return a launcher, and not a promise or anything else.',
    );
    const watched = trial.watch('launcher', made);
    trial.defer(() => watched.close());
    return watched;
  }

  function file(content: string | Uint8Array): QualifiedPath {
    const path = newPath('file');
    writeFileSync(path, content);
    return { scheme: 'file', path };
  }

  function job(body: string, changes: Partial<LocalJob> = {}): LocalJob {
    const output = newPath('output');
    mkdirSync(join(output, '_temporary'), { recursive: true });
    return {
      id: `job_202601010000_${String(serial).padStart(4, '0')}`,
      user: 'student',
      bundle: { code: jobCode(marks, body) },
      cache: [],
      output: { scheme: 'file', path: output },
      maps: 2,
      reduces: 0,
      ...changes,
      // Small enough that a thousand lines spill.
      conf: { 'io.sort.mb': '0.05', ...changes.conf },
    };
  }

  function task(local: LocalJob, launch: Launch = {}): TaskSpec {
    const { type = 'map', partition = 0, number = ++serial, input = 'a\n', skipping } = launch;
    const attempt = attemptId(taskId(local.id, type, partition), number);
    const common = { job: local.id, attempt, partition, skipping };
    if (type === 'reduce') return { ...common, type };
    const whole = { file: file(input), offset: 0, sizeBytes: Buffer.byteLength(input) };
    return { ...common, type, split: { ...whole, ...launch.split } };
  }

  function start(local: LocalJob, launch: Launch = {}): Started {
    const started = startAttempt(launch.on ?? launcher, local, task(local, launch), launch);
    trial.defer(() => (started.kill(), started.ended));
    return started;
  }

  return {
    trial,
    launcher,
    directory,
    reference: inProcessLauncher(launcherOptions(directory, cluster)),
    cluster,
    closingAddress: server.address,
    open,
    newPath,
    job,
    file,
    task,
    start,
    runAnother: () => start(job(COPY)).ended,
    mark: (name) => writeFileSync(join(marks, name), ''),
    isMarked: (name) => existsSync(join(marks, name)),
    pidIn: (name) => Number(readFileSync(join(marks, name), 'utf8')),
  };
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

/** Runs another attempt of the same task on the reference launcher, and resolves once it has ended. */
export async function runOnReference(
  { start, reference }: LauncherSubject,
  job: LocalJob,
  launch: Launch = {},
): Promise<Started> {
  const started = start(job, { ...launch, number: undefined, on: reference });
  await Promise.allSettled([started.ended]);
  return started;
}
