import {
  isHowdahError,
  messageOf,
  required,
  type LocalJob,
  type TaskType,
} from '@howdah/contracts';
import {
  nodeJobLoader,
  SharedObjects,
  showCallerFiles,
  waitingForAttempt,
  whenStuck,
} from '@howdah/loader';
import { TaskRunner, type Access, type Attempt } from '@howdah/mr-core';
import { explainFailure } from '@howdah/mr-core/engine';
import { systemClock } from '@howdah/system';
import { DiskScratch } from '../disk-scratch.js';
import type { openAccess } from './access.js';
import { setTaskVariables, unsetTaskVariables } from './environment.js';
import { hasLeftovers } from './leftovers.js';
import { localFetch } from './local-fetch.js';
import type { JobMessage } from './messages.js';
import { findNameNode, receive, listen, openUmbilical, send } from './umbilical.js';

/** What differs between a TaskTracker's task process and one on Spark. */
export interface TaskProgram extends Pick<Attempt, 'fetch'> {
  /** Reaches the job's files. */
  readonly openAccess: typeof openAccess;
  /** Called after each attempt that succeeds, while the process is still sure to be alive. */
  readonly afterTask?: (type: TaskType) => void;
}

/** The job whose attempts this process runs now. */
interface CurrentJob {
  readonly job: LocalJob;
  readonly access: Access;
  /** Set if the process may pass to another job: the shared objects, before any job's code ran. */
  readonly shared?: SharedObjects;
}

/** Makes this process a task process, which runs one attempt at a time. */
export function runTaskLoop(program: TaskProgram): void {
  listen();
  runAttempts(program).catch(sendFailure);
}

function sendFailure(error: unknown): void {
  const code = isHowdahError(error) ? error.code : undefined;
  send({ kind: 'failed', diagnostics: messageOf(error), code });
}

/** Node would queue in memory what a job prints faster than the launcher reads. It has no public switch. */
function printWithoutQueueing(): void {
  for (const stream of [process.stdout, process.stderr]) {
    (stream as { _handle?: { setBlocking(on: boolean): void } })._handle?.setBlocking(true);
  }
}

async function startJob(
  program: TaskProgram,
  { job, cluster, mayPassOn }: JobMessage,
  last?: CurrentJob,
): Promise<CurrentJob> {
  last?.access.close();
  const access = await program.openAccess(job, cluster, findNameNode, (event) =>
    send({ kind: 'event', event }),
  );
  // The loader compiles each bundle once, so the jobs of a chain share what V8 has optimised.
  const bundle = last?.job.bundle.code === job.bundle.code ? last.job.bundle : job.bundle;
  const shared = mayPassOn ? (last?.shared ?? new SharedObjects()) : undefined;
  return { job: { ...job, bundle }, access, shared };
}

async function runAttempts(program: TaskProgram): Promise<void> {
  let current: CurrentJob | undefined;
  printWithoutQueueing();
  process.on('uncaughtException', (error) => {
    if (!current) return sendFailure(error);
    const place =
      "The job's code threw outside its functions, in a callback or a promise that nothing awaits";
    send({ kind: 'failed', diagnostics: explainFailure(place, error, current.job.bundle) });
  });
  const loader = nodeJobLoader();
  const runner = new TaskRunner({
    load: (...args) => loader.load(...args),
    watcher: {
      ...loader.watcher,
      // It reports to the launcher directly. To reject, it would have to keep the job and its promises alive.
      attempt: (work, type) => whenStuck(work(), waitingForAttempt(type), sendFailure),
    },
  });
  // Never aborted: the launcher stops an attempt by killing its process.
  const { signal } = new AbortController();
  for (;;) {
    const message = await receive();
    if (message.kind === 'job') {
      current = await startJob(program, message, current);
      continue;
    }
    const { job, access, shared } = required(current, 'the job of a task');
    const { task, directory, cachedFiles, callerDirectory, trackerFolders } = message;
    const scratch = new DiskScratch(directory);
    const { workDirectory } = scratch;
    process.chdir(workDirectory);
    showCallerFiles(callerDirectory);
    setTaskVariables(job.conf, task.type);
    const umbilical = openUmbilical();
    await runner.run({
      local: job,
      spec: task,
      umbilical,
      scratch,
      access,
      fetch: trackerFolders ? localFetch(trackerFolders, task.partition) : program.fetch,
      cachedFiles,
      workDirectory,
      log: (text) => void process.stderr.write(text),
      clock: systemClock,
      signal,
    });
    umbilical.close();
    // The folder is about to be removed, and `process.cwd()` fails in a folder that has been removed.
    process.chdir('/');
    program.afterTask?.(task.type);
    unsetTaskVariables();
    send({ kind: 'done', isClean: shared !== undefined && !hasLeftovers(shared, job.bundle) });
  }
}
