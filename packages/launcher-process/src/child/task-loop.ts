import { isHowdahError, messageOf, type TaskType } from '@howdah/contracts';
import { explainFailure, TaskRunner, type Attempt } from '@howdah/mr-core';
import { nodeJobLoader, waitingForAttempt, whenStuck } from '@howdah/loader';
import { DiskScratch } from '../disk-scratch.js';
import { systemClock } from '@howdah/system';
import type { openAccess } from './access.js';
import { setTaskVariables } from './environment.js';
import { findNameNode, hear, listen, openUmbilical, tell } from './umbilical.js';

/** What one kind of task process does in its own way. */
export interface TaskProgram extends Pick<Attempt, 'fetch'> {
  /** Reaches the job's files. */
  readonly openAccess: typeof openAccess;
  /** Called after each attempt that succeeds, while the process is still sure to be alive. */
  readonly afterTask?: (type: TaskType) => void;
}

/** Makes this process a task process, which runs attempts of one job, one at a time. */
export function runTaskLoop(program: TaskProgram): void {
  listen();
  serveOrders(program).catch(tellFailure);
}

function tellFailure(error: unknown): void {
  const code = isHowdahError(error) ? error.code : undefined;
  tell({ kind: 'failed', diagnostics: messageOf(error), code });
}

/** Node would queue in memory what a job prints faster than the launcher reads. It has no public switch. */
function printWithoutQueueing(): void {
  for (const stream of [process.stdout, process.stderr]) {
    (stream as { _handle?: { setBlocking(on: boolean): void } })._handle?.setBlocking(true);
  }
}

async function serveOrders(program: TaskProgram): Promise<void> {
  const { job, cluster } = await hear('job');
  printWithoutQueueing();
  process.on('uncaughtException', (error) => {
    const place =
      "The job's code threw outside its functions, in a callback or a promise that nothing awaits";
    tell({ kind: 'failed', diagnostics: explainFailure(place, error, job.bundle) });
  });
  // It is never closed: the process ends with its job.
  const access = await program.openAccess(job, cluster, findNameNode, (event) =>
    tell({ kind: 'event', event }),
  );
  const loader = nodeJobLoader();
  const runner = new TaskRunner({
    load: (...args) => loader.load(...args),
    watcher: {
      ...loader.watcher,
      // It tells the launcher itself. To reject, it would have to keep the job and its promises alive.
      attempt: (work, type) => whenStuck(work(), waitingForAttempt(type), tellFailure),
    },
  });
  // A process is stopped by a signal, not asked to.
  const { signal } = new AbortController();
  for (;;) {
    const { task, directory, cachedFiles } = await hear('task');
    const scratch = new DiskScratch(directory);
    const { workDirectory } = scratch;
    process.chdir(workDirectory);
    setTaskVariables(job.conf, task.type);
    const umbilical = openUmbilical();
    await runner.run({
      local: job,
      spec: task,
      umbilical,
      scratch,
      access,
      fetch: program.fetch,
      cachedFiles,
      workDirectory,
      log: (text) => void process.stderr.write(text),
      clock: systemClock,
      signal,
    });
    umbilical.cut();
    // The folder is about to go, and Node cannot tell its current folder once that is removed.
    process.chdir('/');
    program.afterTask?.(task.type);
    tell({ kind: 'done' });
  }
}
