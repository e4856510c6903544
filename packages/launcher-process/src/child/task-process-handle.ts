import type { ChildProcess } from 'node:child_process';
import { setImmediate } from 'node:timers/promises';
import {
  HowdahError,
  type Address,
  type ErrorCode,
  messageOf,
  type EventSink,
  type Umbilical,
} from '@howdah/contracts';
import { killTree, newestProcessId, signalProcess, type ProcessTree } from '@howdah/processes';
import type { TaskLog } from '../task-logs.js';
import type {
  FromChild,
  JobMessage,
  NameNodeReply,
  UmbilicalRequest,
  TaskMessage,
  ToChild,
} from './messages.js';
import type { UnusedProcess } from './task-processes.js';

const TAIL_LENGTH = 2000;

/** The attempt that a process is running. */
interface Run {
  readonly umbilical: Umbilical;
  end(diagnostics?: string): void;
}

/** A task process, as its launcher sees it: Hadoop's `JvmRunner`. */
export class TaskProcessHandle {
  /** How many attempts of its job it has been given. */
  attemptCount = 0;
  /** Whether its last attempt left nothing behind, so that it could serve another job. */
  isClean = false;
  hasExited = false;
  /** The limit on its heap. */
  readonly heapMb: number;

  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private readonly mark: string;
  private wasKilled = false;
  private log?: TaskLog;
  private folders: string[] = [];
  private run?: Run;
  private failureCode?: ErrorCode;
  private stderrTail = '';
  /** The system's newest process when {@link killDescendants} last looked. */
  private newestSeen?: string;

  constructor(
    { child, mark, heapMb }: UnusedProcess,
    job: JobMessage,
    private readonly findNameNode: () => Promise<Address>,
    private readonly events: EventSink,
  ) {
    [this.child, this.mark, this.heapMb] = [child, mark, heapMb];
    this.child.on('message', (message: FromChild) => this.onMessage(message));
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => this.log?.write(text));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-4 * TAIL_LENGTH);
      this.log?.write(text);
    });
    this.exited = this.watchExit();
    this.assign(job);
  }

  /** Gives it the job whose attempts it runs from now on. */
  assign(job: JobMessage): void {
    this.attemptCount = 0;
    this.send({ kind: 'job', ...job });
  }

  /** The process and all that it has started. */
  get tree(): ProcessTree {
    const { mark, folders } = this;
    return { mark, folders, root: this.hasExited ? undefined : this.child.pid };
  }

  /** Runs an attempt. Nothing that it starts outlives it; if it fails, nor does the process. */
  async execute(
    message: TaskMessage,
    log: TaskLog,
    umbilical: Umbilical,
    signal: AbortSignal,
  ): Promise<void> {
    this.attemptCount++;
    this.log = log;
    this.folders = [message.directory];
    this.stderrTail = '';
    const stop = (): void => this.run?.end('The attempt was killed.');
    signal.addEventListener('abort', stop);
    const diagnostics = await new Promise<string | undefined>((end) => {
      this.run = { umbilical, end };
      if (signal.aborted) stop();
      else this.send({ kind: 'task', ...message });
    });
    signal.removeEventListener('abort', stop);
    this.run = undefined;
    if (diagnostics !== undefined) {
      await this.kill();
      throw new HowdahError(this.failureCode ?? 'TASK_FAILED', diagnostics);
    }
    this.killDescendants();
    // What it printed last is in the pipes by now, and is read in this turn of the event loop.
    await setImmediate();
  }

  /** Ends the process and its descendants, and resolves once it is gone. */
  kill(): Promise<void> {
    if (!this.hasExited) killTree(this.tree);
    this.wasKilled = true;
    return this.exited;
  }

  /** Reading the table of processes costs more than a short task, so it is skipped if none is new. */
  private killDescendants(): void {
    const newest = newestProcessId();
    if (newest === undefined || newest !== this.newestSeen) killTree(this.tree, this.child.pid);
    this.newestSeen = newest;
  }

  private watchExit(): Promise<void> {
    const { child } = this;
    return new Promise((resolve) => {
      child.on('exit', () => {
        this.hasExited = true;
        signalProcess(-child.pid!, 'SIGKILL');
        // A kill has ended the whole tree already.
        if (!this.wasKilled) killTree(this.tree);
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
      const remedy = `Keep less in memory, or raise the limit: -D mapred.child.java.opts=-Xmx${2 * this.heapMb}m (or in mapreduce.map.java.opts or mapreduce.reduce.java.opts, which override it)`;
      return `The task ran out of its ${this.heapMb} MiB of heap. ${remedy}`;
    }
    const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    const tail = this.stderrTail.slice(-TAIL_LENGTH).trimEnd();
    return `The task's process ${how} before its work was done.${tail && ` It last printed:\n${tail}`}`;
  }

  private onMessage(message: FromChild): void {
    const { run } = this;
    if (message.kind === 'event') return this.events(message.event);
    if (message.kind === 'findNameNode') return void this.sendNameNode(message.id);
    if (!run) return;
    switch (message.kind) {
      case 'statusUpdate':
        return run.umbilical.statusUpdate(message.status);
      case 'report':
        return run.umbilical.report(message.event);
      case 'fetchFailed':
        return run.umbilical.fetchFailed(message.map, message.reason);
      case 'request':
        return void forward(message.request, run.umbilical).then(
          (reply) => this.send({ kind: 'reply', id: message.id, reply }),
          (error: unknown) => run.end(messageOf(error)),
        );
      case 'done':
        this.isClean = message.isClean;
        return run.end();
      case 'failed':
        this.failureCode = message.code;
        return run.end(message.diagnostics);
    }
  }

  private async sendNameNode(id: number): Promise<void> {
    const reply: NameNodeReply = await this.findNameNode().then(
      (address) => ({ address }),
      (error: unknown) => ({ problem: messageOf(error) }),
    );
    this.send({ kind: 'reply', id, reply });
  }

  private send(message: ToChild): void {
    // A process that cannot be reached is ending, and its exit says why.
    if (this.child.connected) this.child.send(message, () => undefined);
  }
}

async function forward(request: UmbilicalRequest, umbilical: Umbilical): Promise<unknown> {
  switch (request.kind) {
    case 'mapCompletions':
      return umbilical.mapCompletions(request.from);
    case 'reportNextRecordRange':
      return umbilical.reportNextRecordRange(request.range);
    case 'commitPending':
      return umbilical.commitPending();
  }
}
