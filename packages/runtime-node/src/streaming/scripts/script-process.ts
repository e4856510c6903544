import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { killTree, newMark } from '../../processes/process-tree.js';
import type { Pieces } from '../lines.js';
import type { StderrReader } from './stderr.js';

/** How to start a script. */
export interface Launch {
  /** The program and its arguments. */
  readonly argv: readonly string[];
  /** Its current directory. */
  readonly cwd: string;
  /** Its environment. */
  readonly env: NodeJS.ProcessEnv;
  /** Whether an exit code other than 0 is a failure, after which no more output is waited for. */
  readonly failsOnExitCode: boolean;
}

/**
 * Node joins a child to sockets, which Linux does not let a script open as `/dev/stdin` or
 * `/dev/stderr`. So a `cat` on each stream gives it real pipes. The shell never reads the command,
 * which is `"$@"`. Descriptor 3 gets the script's exit code, and a 0 once all its output has passed.
 */
function plumbing(mark: string): string {
  // Only the script is marked. Unquoted, the mark would look like the shell's own variable to `ps`.
  const script = `{ export "${mark}=1"; "$@" 3>&- 4>&-; echo $? >&3; }`;
  return `exec 4>&1; { /bin/cat | ${script} | /bin/cat >&4; echo $? >&3; } 2>&1 | /bin/cat >&2`;
}

/** One run of a script. Its three streams are served independently, each at its own pace. */
export class ScriptProcess {
  /** How the script ended, once {@link output} has; `undefined` if it was killed from outside. */
  exitCode?: number;

  private readonly mark = newMark();
  private child?: ChildProcessWithoutNullStreams;

  constructor(
    private readonly launch: Launch,
    private readonly stderr: StderrReader,
  ) {}

  /**
   * Runs the script on `input`, and gives what it prints. It ends when the script has exited and its
   * output has been read to the end. However it ends, nothing that the script started is left.
   */
  async *output(input: Pieces, signal: AbortSignal): AsyncGenerator<Uint8Array, void> {
    signal.throwIfAborted();
    const { argv, cwd, env } = this.launch;
    const child = (this.child = spawn('/bin/sh', ['-c', plumbing(this.mark), 'sh', ...argv], {
      cwd,
      env,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    }));
    const failures: unknown[] = [];
    const fail = (error: unknown): void => {
      failures.push(error);
      this.kill();
    };
    const abort = (): void => fail(signal.reason);
    signal.addEventListener('abort', abort);
    const ended = Promise.all(
      [
        once(child, 'exit'),
        this.feed(child, input),
        this.stderr.read(child.stderr.setEncoding('utf8')),
        this.followExit(child),
      ].map((work: Promise<unknown>) => work.catch(fail)),
    );
    let isRead = false;
    try {
      yield* child.stdout;
      isRead = true;
    } finally {
      if (!isRead) this.kill();
      await ended;
      signal.removeEventListener('abort', abort);
    }
    if (failures.length > 0) throw failures[0];
  }

  /** Writes one piece at a time. A script may stop reading, as `head` does: its exit code decides. */
  private async feed({ stdin }: ChildProcessWithoutNullStreams, input: Pieces): Promise<void> {
    stdin.on('error', () => undefined);
    for await (const { bytes } of input) {
      const isBroken = await new Promise((resolve) => stdin.write(bytes, resolve));
      if (isBroken) return;
    }
    stdin.end();
  }

  private async followExit(child: ChildProcessWithoutNullStreams): Promise<void> {
    let reported = '';
    for await (const text of (child.stdio[3] as Readable).setEncoding('utf8')) {
      reported += text;
      const [code, outputCode] = reported.split('\n').slice(0, -1).map(Number);
      if (outputCode === 0) this.exitCode = code;
      child.stdin.destroy();
      // What the script left in the background may still be printing, or may only hold stderr open.
      const hasFailed = code !== 0 && this.launch.failsOnExitCode;
      if (hasFailed || outputCode !== undefined) killTree({ mark: this.mark });
    }
  }

  private kill(): void {
    const { pid, exitCode, signalCode, stdin } = this.child!;
    killTree({ mark: this.mark, root: exitCode === null && signalCode === null ? pid : undefined });
    stdin.destroy();
  }
}
