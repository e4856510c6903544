import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { Signal } from '@howdah/flow';
import { killTree, newMark, signalProcess } from '@howdah/processes';
import type { Pieces } from '../io/protocol.js';
import { backgroundWaitMs, reviewBackground } from './background.js';
import { inBulk, withoutReadAhead } from './fast/bulk-output.js';
import type { StderrReader } from './stderr.js';

/** The time between two checks of what a script has left running. */
const POLL_MS = 100;
/** A process that has no part in the output is killed after this many checks have found it asleep. */
const IDLE_POLLS = 10;

/** How to start a script. */
export interface Launch {
  /** The program and its arguments. */
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Whether an exit code other than 0 is a failure, after which no more output is waited for. */
  readonly failsOnExitCode: boolean;
}

/**
 * Node joins a child to sockets, which Linux does not let a script open as `/dev/stdin` or
 * `/dev/stderr`. So a `cat` on each stream gives it real pipes. The shell never reads the command,
 * which is `"$@"`. Descriptor 3 connects the shell to this process:
 *
 * - It reports the script's exit code, and the code of the `cat` that has passed on all its output.
 * - When this process writes a line, it puts `endMark` on stderr, which a background process may hold open.
 * - When this process exits, it kills its process group.
 */
function wrapper(endMark: string): string {
  const guard = `{ while read -r _; do echo ${endMark} >&2; done; kill -9 0; } <&3`;
  const script = '{ "$@" 3>&- 4>&-; echo exit $? >&3; }';
  const output = '{ /bin/cat >&4; echo output $? >&3; }';
  return `exec 4>&1; { ${guard} & /bin/cat | ${script} | ${output}; wait; } 2>&1 | /bin/cat >&2`;
}

/** One run of a script. Its three streams are served independently, each at its own pace. */
export class ScriptProcess {
  /** How the script ended, once {@link output} has; `undefined` if it was killed from outside. */
  exitCode?: number;
  /** Set if its output never ended: the commands that it left running, as far as they are known. */
  commandsHoldingOutput?: string[];

  private readonly mark = newMark();
  private readonly reported: { exit?: number; output?: number } = {};
  private readonly changed = new Signal();
  private child?: ChildProcessWithoutNullStreams;
  private isKilled = false;
  private hasLeftNoProcess = false;
  private isOutputAwaited = true;
  private fedPieces = 0;

  /** @param waitMsAfter - How long to wait for its background processes, after a run of so long. */
  constructor(
    private readonly launch: Launch,
    private readonly stderr: StderrReader,
    private readonly waitMsAfter: (runMs: number) => number = backgroundWaitMs,
  ) {}

  /**
   * Runs the script on `input`, and gives what it prints. It ends when the script has exited and its
   * output has been read to the end. However it ends, nothing that the script started is left.
   */
  async *output(input: Pieces, signal: AbortSignal): AsyncGenerator<Uint8Array, void> {
    signal.throwIfAborted();
    const { mark } = this;
    const { argv, cwd, env } = this.launch;
    // Not the variable's name, which a script that prints its environment would show.
    const endMark = newMark();
    const child = (this.child = withoutReadAhead(() =>
      spawn('/bin/sh', ['-c', wrapper(endMark), 'sh', ...argv], {
        cwd,
        env: { ...env, [mark]: '1' },
        stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
        // A process group of its own, so that its descendants can be found on macOS too.
        detached: true,
      }),
    ));
    const failures: unknown[] = [];
    const fail = (error: unknown): void => {
      failures.push(error);
      this.kill();
    };
    const abort = (): void => fail(signal.reason);
    signal.addEventListener('abort', abort);
    const ended = Promise.all(
      [
        once(child, 'exit').then(() => this.kill()),
        this.feed(child, input),
        this.stderr.read(child.stderr.setEncoding('utf8'), endMark).then(() => this.kill()),
        this.follow(child.stdio[3] as Duplex),
      ].map((work: Promise<unknown>) => work.catch(fail)),
    );
    try {
      for await (const chunk of inBulk(child.stdout)) {
        this.isOutputAwaited = false;
        yield chunk;
        this.isOutputAwaited = true;
      }
    } finally {
      this.kill();
      await ended;
      signal.removeEventListener('abort', abort);
    }
    if (failures.length > 0) throw failures[0];
  }

  /**
   * Writes one piece at a time. A script may stop reading, as `head` does: its exit code decides.
   * Its exit does not end the input, which a background process may still be reading.
   */
  private async feed({ stdin }: ChildProcessWithoutNullStreams, input: Pieces): Promise<void> {
    stdin.on('error', () => undefined);
    for await (const { bytes } of input) {
      const isBroken = await new Promise((resolve) => stdin.write(bytes, resolve));
      if (isBroken) return;
      this.fedPieces++;
    }
    stdin.end();
  }

  /** Waits until the script and its background processes are done, and then tells the shell to end stderr. */
  private async follow(shell: Duplex): Promise<void> {
    const { reported, changed } = this;
    const startMs = performance.now();
    let received = '';
    // A shell that cannot be reached has died, and its exit ends the run.
    shell.on('error', () => undefined);
    shell.setEncoding('utf8').on('data', (text: string) => {
      received += text;
      for (const [, name, code] of received.matchAll(/(exit|output) (\d+)\n/g)) {
        reported[name as 'exit' | 'output'] = Number(code);
      }
      changed.notify();
    });
    await changed.until(() => this.isKilled || (reported.exit ?? reported.output) !== undefined);
    const hasFailed = reported.exit !== 0 && this.launch.failsOnExitCode;
    if (!hasFailed) await this.awaitBackground(this.waitMsAfter(performance.now() - startMs));
    if (hasFailed || reported.output === 0) this.exitCode = reported.exit;
    shell.write('\n');
  }

  private async awaitBackground(limitMs: number): Promise<void> {
    const { reported, mark, launch } = this;
    // Nearly always the output ends at once.
    if (reported.output === undefined) await this.pause();
    let { fedPieces } = this;
    for (let waitedMs = 0, idlePolls = 0; !this.isKilled; await this.pause()) {
      const hasOutputEnded = reported.output !== undefined;
      const folders = hasOutputEnded ? [] : [launch.cwd];
      const left = reviewBackground({ mark, root: this.child!.pid, folders });
      if (hasOutputEnded) {
        // They may be finishing a side file, or counters.
        this.hasLeftNoProcess = left.length === 0;
        if (!left.some(({ isBusy }) => isBusy)) idlePolls++;
        if (this.hasLeftNoProcess || idlePolls > IDLE_POLLS || waitedMs >= limitMs) return;
      } else if (waitedMs >= limitMs) {
        const topLevel = left.filter(({ parent }) => !left.some(({ pid }) => pid === parent));
        // On macOS the environment follows the command.
        this.commandsHoldingOutput = topLevel.map((one) => one.command().replace(/ \w+=.*/s, ''));
        return;
      }
      // Time does not count while they take input, or while the task is behind with their output.
      const isFlowing = this.fedPieces > fedPieces || !(this.isOutputAwaited || hasOutputEnded);
      if (!isFlowing) waitedMs += POLL_MS;
      fedPieces = this.fedPieces;
    }
  }

  /** Waits until the next check is due, the output ends or the script is killed. */
  private async pause(): Promise<void> {
    const { changed, reported } = this;
    const { output } = reported;
    let isDue = false;
    const timer = setTimeout(() => {
      isDue = true;
      changed.notify();
    }, POLL_MS);
    await changed.until(() => isDue || this.isKilled || reported.output !== output);
    clearTimeout(timer);
  }

  private kill(): void {
    if (this.isKilled) return;
    this.isKilled = true;
    const { pid, exitCode, signalCode, stdin } = this.child!;
    const root = exitCode === null && signalCode === null ? pid : undefined;
    if (!this.hasLeftNoProcess) killTree({ mark: this.mark, root });
    if (pid !== undefined) signalProcess(-pid, 'SIGKILL');
    stdin.destroy();
    this.changed.notify();
  }
}
