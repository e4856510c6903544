import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { withDeadline } from '@howdah/flow';
import { killTree, newMark } from '@howdah/processes';
import { systemClock } from '@howdah/system';

/** How long Spark may take to give back its executors and remove its files. */
const STOP_MS = 30_000;
const TAIL_LINES = 6;
const MAX_LINE_LENGTH = 400;
/** Lines of Spark's log that tell a user nothing: stack frames, INFO lines and Java's warnings. */
const NOISE = /^\s|^$| INFO |NativeCodeLoader|^WARNING: |^Using Spark's default log4j/;

/** Log lines which show that Spark may wait forever, each with the message for the user. */
const WAIT_WARNINGS = [
  ['Failed to connect to master', 'Spark cannot reach its master, and is trying again.'],
  ['has not accepted any resources', 'Spark has no executor with room for a task, and is waiting.'],
] as const;

/** A run of `spark-submit`, with all that it starts on this machine. */
export class SparkProcess {
  /** Resolves, once it has ended, to its exit code and the end of its log. */
  readonly ended: Promise<string>;

  private readonly child: ChildProcess;
  private readonly mark = newMark();
  private readonly tail: string[] = [];
  private readonly unreported = new Set(WAIT_WARNINGS);
  private hasExited = false;

  constructor(
    program: string,
    args: readonly string[],
    env: NodeJS.ProcessEnv,
    private readonly onTrouble?: (message: string) => void,
  ) {
    this.child = spawn(program, args, {
      env: { ...env, [this.mark]: '1' },
      stdio: ['ignore', 'pipe', 'pipe'],
      // A group of its own, so that a Ctrl-C at the terminal reaches only the command.
      detached: true,
    });
    for (const input of [this.child.stdout!, this.child.stderr!])
      createInterface({ input }).on('line', (line) => this.readLogLine(line));
    this.child.on('exit', () => {
      this.hasExited = true;
      this.kill();
    });
    this.ended = new Promise((resolve) => {
      this.child.on('error', ({ message }) => resolve(`${program} could not be run: ${message}`));
      this.child.on('close', (code, signal) => {
        const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
        resolve([`spark-submit ${how}.`, ...this.tail].join('\n  '));
      });
    });
  }

  /** Asks Java to shut down, so that Spark can clean up. */
  terminate(): void {
    this.child.kill('SIGTERM');
  }

  /** Waits for it to end, and kills it if that takes too long. */
  async finish(): Promise<void> {
    await withDeadline(systemClock, STOP_MS, 'Spark', this.ended).catch(() => this.kill());
    await this.ended;
  }

  private kill(): void {
    killTree({ mark: this.mark, root: this.hasExited ? undefined : this.child.pid });
  }

  private readLogLine(line: string): void {
    for (const warning of this.unreported) {
      if (line.includes(warning[0]) && this.unreported.delete(warning))
        this.onTrouble?.(warning[1]);
    }
    if (NOISE.test(line)) return;
    if (this.tail.push(line.slice(0, MAX_LINE_LENGTH)) > TAIL_LINES) this.tail.shift();
  }
}
