import { fork, type ChildProcess } from 'node:child_process';
import {
  HowdahError,
  messageOf,
  type AttemptId,
  type EventSink,
  type LocalJob,
  type TaskSpec,
  type Umbilical,
} from '@howdah/contracts';
import { readJobSettings } from '@howdah/mr-core';
import { TASK_PROGRAM } from '../task-program.js';
import type { ClusterContact, FromChild, Question, ToChild } from './messages.js';

const TAIL_LENGTH = 2000;

/** Where what a task process says goes. */
export interface ProcessListeners {
  /** Takes the events of its HDFS client. */
  readonly events: EventSink;
  /** Takes what the job's code prints, on either stream. */
  readonly onOutput?: (attempt: AttemptId, text: string) => void;
}

/** The attempt that a process is running. */
interface Run {
  readonly umbilical: Umbilical;
  end(diagnostics?: string): void;
}

/** A task process, as its launcher sees it: Hadoop's `JvmRunner`. */
export class TaskProcessHandle {
  /** How many attempts it has been given. */
  attemptCount = 0;
  /** Whether it has ended. */
  hasExited = false;

  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private readonly heapMb: number;
  private attempt: AttemptId = '';
  private run?: Run;
  private stderrTail = '';

  constructor(
    job: LocalJob,
    cluster: ClusterContact,
    private readonly listeners: ProcessListeners,
  ) {
    this.heapMb = readJobSettings(job.conf).childHeapMb;
    this.child = fork(TASK_PROGRAM, {
      execArgv: [`--max-old-space-size=${this.heapMb}`],
      // The last is the watchdog's lifeline.
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', 'pipe'],
      serialization: 'advanced',
      // A group of its own, so that one signal ends it and all that it has started.
      detached: true,
    });
    this.child.on('message', (message: FromChild) => this.hear(message));
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => this.print(text));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-4 * TAIL_LENGTH);
      this.print(text);
    });
    this.exited = this.watchExit();
    this.tell({ kind: 'job', job, cluster });
  }

  /** Runs an attempt. If it fails, the process is gone by the time that this throws. */
  async execute(
    task: TaskSpec,
    directory: string,
    umbilical: Umbilical,
    signal: AbortSignal,
  ): Promise<void> {
    this.attemptCount++;
    this.attempt = task.attempt;
    this.stderrTail = '';
    const stop = (): void => this.run?.end('The attempt was killed.');
    signal.addEventListener('abort', stop);
    const diagnostics = await new Promise<string | undefined>((end) => {
      this.run = { umbilical, end };
      if (signal.aborted) stop();
      else this.tell({ kind: 'task', task, directory });
    });
    signal.removeEventListener('abort', stop);
    this.run = undefined;
    if (diagnostics === undefined) return;
    await this.kill();
    throw new HowdahError('TASK_FAILED', diagnostics);
  }

  /** Ends the process and its descendants, and resolves once it is gone. */
  kill(): Promise<void> {
    if (!this.hasExited) this.killGroup();
    return this.exited;
  }

  private watchExit(): Promise<void> {
    const { child } = this;
    return new Promise((resolve) => {
      child.on('exit', () => {
        this.hasExited = true;
        this.killGroup();
      });
      // By now all that it printed has been read.
      child.on('close', (code, signal) => {
        this.run?.end(this.explainExit(code, signal));
        resolve();
      });
      child.on('error', (error) => {
        if (child.pid !== undefined) return;
        this.hasExited = true;
        this.run?.end(`Could not start a task process: ${error.message}`);
        resolve();
      });
    });
  }

  private explainExit(code: number | null, signal: string | null): string {
    if (this.stderrTail.includes('heap out of memory')) {
      const remedy = `Keep less in memory, or raise the limit: -D mapred.child.java.opts=-Xmx${2 * this.heapMb}m`;
      return `The task ran out of its ${this.heapMb} MiB of heap. ${remedy}`;
    }
    const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    const tail = this.stderrTail.slice(-TAIL_LENGTH).trimEnd();
    return `The task's process ${how} before its work was done.${tail && ` It last printed:\n${tail}`}`;
  }

  private hear(message: FromChild): void {
    const { run } = this;
    if (message.kind === 'event') return this.listeners.events(message.event);
    if (!run) return;
    switch (message.kind) {
      case 'statusUpdate':
        return run.umbilical.statusUpdate(message.status);
      case 'report':
        return run.umbilical.report(message.event);
      case 'fetchFailed':
        return run.umbilical.fetchFailed(message.map, message.reason);
      case 'question':
        return void put(message.question, run.umbilical).then(
          (answer) => this.tell({ kind: 'answer', id: message.id, answer }),
          (error: unknown) => run.end(messageOf(error)),
        );
      case 'done':
        return run.end();
      case 'failed':
        return run.end(message.diagnostics);
    }
  }

  private tell(message: ToChild): void {
    // A process that cannot be told is dying, and its exit says why.
    if (this.child.connected) this.child.send(message, () => undefined);
  }

  private print(text: string): void {
    this.listeners.onOutput?.(this.attempt, text);
  }

  private killGroup(): void {
    try {
      if (this.child.pid !== undefined) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // Nothing is left of the group.
    }
  }
}

async function put(question: Question, umbilical: Umbilical): Promise<unknown> {
  switch (question.kind) {
    case 'mapCompletions':
      return umbilical.mapCompletions(question.from);
    case 'reportNextRecordRange':
      return umbilical.reportNextRecordRange(question.range);
    case 'commitPending':
      return umbilical.commitPending();
  }
}
