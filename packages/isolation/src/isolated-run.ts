import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { HowdahError } from '@howdah/contracts';
import { killTree, membersOf, newMark, signalProcess, watchTree } from '@howdah/processes';
import type { News, Verdict } from './messages.js';

const HEAP_MIB = 512;
/** Buffers lie outside the heap, so its limit does not see them. */
const RESIDENT_MIB = 1024;
const LOOK_MS = 250;
/** How long a timer that outlives the clause has in which to throw. */
const GRACE_MS = 500;
const TAIL_LENGTH = 2048;
const OUT_OF_MEMORY = `It runs out of memory: the limit is ${HEAP_MIB} MiB of heap, and ${RESIDENT_MIB} MiB in all.`;

/** A clause or a job being tried in a process of its own, as its parent sees it. */
export class IsolatedRun {
  /** Whether it was stopped at the deadline. */
  isOverdue = false;

  private readonly mark = newMark();
  private readonly revokeWatchdog = watchTree(this.mark);
  private readonly child: ChildProcess;
  private readonly printed = { stdout: '', stderr: '' };
  private verdict?: Verdict;
  /** What ended the process before its time. */
  private mishap?: string;
  private refusal?: string;
  private input?: string;
  /** When the trial began, or when the verdict came. */
  private sinceMs = performance.now();
  private pulseMs = performance.now();
  private isStopped = false;

  /**
   * @param order - What `program` is to do. It goes on the command line, as JSON.
   * @param folder - Its temporary folder.
   * @param onFinding - Takes what it finds before its verdict.
   */
  constructor(
    program: URL,
    order: unknown,
    folder: string,
    private readonly deadlineMs: () => number,
    private readonly onFinding?: (finding: unknown) => void,
  ) {
    this.child = fork(program, [JSON.stringify(order)], {
      execArgv: [`--max-old-space-size=${HEAP_MIB}`],
      env: { ...process.env, TMPDIR: folder, [this.mark]: '1' },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // A group of its own, so that a Ctrl-C at the terminal reaches only the command.
      detached: true,
    });
    this.child.on('message', (news: News) => this.hear(news));
    this.child.on('exit', () => this.killAll());
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      if (this.printed.stdout.length < TAIL_LENGTH) this.printed.stdout += text;
    });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.printed.stderr = (this.printed.stderr + text).slice(-8 * TAIL_LENGTH);
    });
  }

  /**
   * Resolves once the process is gone, with all that it has started.
   * @throws `INVALID_ARGUMENT` if the module cannot be loaded.
   */
  async finish(): Promise<Verdict> {
    const looking = setInterval(() => this.look(), LOOK_MS);
    const closed = once(this.child, 'close').finally(() => clearInterval(looking));
    const [code, signal] = (await closed) as [number | null, string | null];
    await this.revokeWatchdog();
    if (this.refusal !== undefined) {
      throw new HowdahError('INVALID_ARGUMENT', `The module cannot be loaded. ${this.refusal}`);
    }
    const { stdout, stderr } = this.printed;
    if (stderr.includes('heap out of memory')) return this.failure(OUT_OF_MEMORY, '');
    if (this.verdict?.status === 'failed') return { ...this.verdict, stderr: tailOf(stderr) };
    if (this.mishap) return this.failure(this.mishap, stderr);
    if (!this.isStopped) {
      const how = signal ? `is ended by ${signal}` : `exits with the code ${code}`;
      return this.failure(`It ends the process, which ${how}.`, stderr);
    }
    if (stdout === '') return this.verdict!;
    const line = JSON.stringify(stdout.split('\n')[0]!.slice(0, 80));
    const problem = `It prints ${line} on stdout, which carries a command's results. Use console.error.`;
    return { status: 'failed', problem };
  }

  /** Ends the process. Unless it has given its verdict, `mishap` says why. */
  stop(mishap?: string): void {
    this.mishap ??= mishap;
    this.isStopped = true;
    this.killAll();
  }

  private hear(news: News): void {
    this.pulseMs = performance.now();
    if (this.isStopped) return;
    switch (news.kind) {
      case 'trial':
        [this.input, this.sinceMs] = [news.input, this.pulseMs];
        return;
      case 'finding':
        return this.onFinding?.(news.finding);
      case 'verdict':
        [this.verdict, this.input, this.sinceMs] = [news.verdict, undefined, this.pulseMs];
        if (news.verdict.status === 'failed') this.stop();
        return;
      case 'uncaught':
        return this.stop(
          `It throws from a callback, a timer or a promise that nothing awaits:\n${news.stack}`,
        );
      case 'drained':
        return this.stop(
          this.verdict
            ? undefined
            : 'It hangs: a call waits, and nothing is left that could settle it.',
        );
      case 'unusable':
        this.refusal = news.problem;
        return this.stop();
    }
  }

  private look(): void {
    if (this.isStopped || this.hasExited) return;
    const { pid } = this.child;
    const root = membersOf({ mark: this.mark, root: pid }).find((member) => member.pid === pid);
    if (root && root.residentBytes() > RESIDENT_MIB * 2 ** 20) return this.stop(OUT_OF_MEMORY);
    if (this.verdict && this.pulseMs - this.sinceMs > GRACE_MS) return this.stop();

    const [nowMs, deadlineMs] = [performance.now(), this.deadlineMs()];
    if (nowMs - this.sinceMs < deadlineMs) return;
    this.isOverdue = true;
    this.stop(
      nowMs - this.pulseMs > deadlineMs / 2
        ? `It spins: it had not returned to the event loop after ${deadlineMs / 1000} s.`
        : `It hangs: a call had not settled after ${deadlineMs / 1000} s.`,
    );
  }

  private get hasExited(): boolean {
    return this.child.exitCode !== null || this.child.signalCode !== null;
  }

  private killAll(): void {
    const { pid } = this.child;
    killTree({ mark: this.mark, root: this.hasExited ? undefined : pid });
    if (pid !== undefined) signalProcess(-pid, 'SIGKILL');
  }

  private failure(problem: string, stderr: string): Verdict {
    return { status: 'failed', problem, counterexample: this.input, stderr: tailOf(stderr) };
  }
}

function tailOf(text: string): string | undefined {
  return text.slice(-TAIL_LENGTH).trimEnd() || undefined;
}
