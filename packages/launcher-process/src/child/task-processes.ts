import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { newMark, watchTree, WATCHDOG_PROGRAM, type Revoke } from '@howdah/processes';
import { TASK_PROGRAM } from '../task-program.js';

/**
 * A task makes short-lived objects from its first record on, so its young generation starts at its
 * full size. And each core has a task of its own, so that more threads would only wait for each other.
 */
const COLLECTOR_FLAGS = ['--min-semi-space-size=16', '--no-parallel-scavenge'];

/** A task process that has not been given a job yet. */
export interface UnusedProcess {
  readonly child: ChildProcess;
  /** The environment variable that marks it and its descendants. */
  readonly mark: string;
  /** The limit on its heap, which is fixed at its start. */
  readonly heapMb: number;
}

/** Starts task processes, which end if this process dies. Several launchers may share one. */
export class TaskProcesses {
  private readonly mark = newMark();
  private readonly spares = new Set<UnusedProcess>();
  private revokeWatchdog?: Revoke;

  /** @param programs - What they and their watchdog run, if not this package's own. */
  constructor(private readonly programs = { task: TASK_PROGRAM, watchdog: WATCHDOG_PROGRAM }) {}

  /** Starts a process before it is asked for, so that Node boots while the job is submitted. */
  startSpare(heapMb: number): void {
    const spare = this.start(heapMb);
    const forget = (): void => void this.spares.delete(spare);
    spare.child.on('exit', forget).on('error', forget);
    this.spares.add(spare);
  }

  /** A process from {@link startSpare}, or else a new one. The caller must end it. */
  take(heapMb: number): UnusedProcess {
    const spare = [...this.spares].find((one) => one.heapMb === heapMb);
    return spare && this.spares.delete(spare) ? spare : this.start(heapMb);
  }

  /** Ends the processes that were never taken, and the watchdog. */
  async close(): Promise<void> {
    const ends = [...this.spares].map(({ child }) => child.kill('SIGKILL') && once(child, 'exit'));
    await Promise.all([...ends, this.revokeWatchdog?.()]);
  }

  private start(heapMb: number): UnusedProcess {
    this.revokeWatchdog ??= watchTree(this.mark, this.programs.watchdog);
    const mark = newMark();
    const child = fork(this.programs.task, {
      execArgv: [...COLLECTOR_FLAGS, `--max-old-space-size=${heapMb}`],
      env: { ...process.env, [this.mark]: '1', [mark]: '1' },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      serialization: 'advanced',
      // A group of its own, so that a Ctrl-C at the terminal reaches only the command.
      detached: true,
    });
    return { child, mark, heapMb };
  }
}
