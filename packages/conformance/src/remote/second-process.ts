import { fork, type ChildProcess } from 'node:child_process';
import { required } from '@howdah/contracts';
import { temporaryFolder } from '@howdah/processes';
import { resolveAdapterModule, type PortName } from '../adapter-modules.js';
import type { Trial } from '../clause.js';
import { Violation } from '../expect.js';
import { SECOND_PROGRAM } from '../programs.js';
import type { RemoteCall, RemoteMessage, RemoteRequest } from './messages.js';

/** The methods of `Remote`, as another process calls them. */
export type RemoteCalls<Remote> = {
  [Name in keyof Remote]: Remote[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/**
 * Starts a process that loads the adapter too, and is killed after the trial at the latest. The
 * clause must have `needsModule`. `Remote` is what `serve` gives, in the port's `remote.ts`.
 * @param env - More variables for it. By default its `TMPDIR` is a new folder, removed after the trial.
 */
export async function startSecondProcess<Remote>(
  port: PortName,
  trial: Trial,
  env: NodeJS.ProcessEnv = {},
): Promise<SecondProcess<Remote>> {
  // Also its temporary folder, since a process that is killed removes nothing.
  const folder = await temporaryFolder();
  trial.defer(folder.remove);
  const module = required(trial.module, "the adapter's module");
  const specifier = await resolveAdapterModule(port, module, folder.path);
  const second = new SecondProcess<Remote>(
    { port, specifier },
    { TMPDIR: folder.path, ...env },
    trial,
  );
  trial.defer(() => second.kill());
  return second;
}

/** Another process that uses the adapter, as a daemon or a task does. */
export class SecondProcess<Remote> {
  /**
   * Its methods. A call that fails there rejects with a `Violation` that has the error's `code`. So
   * does every call, once the process has ended or has thrown an error that nothing caught.
   */
  readonly remote: RemoteCalls<Remote>;
  /** Called with each note. All that were sent before a kill come before `kill` resolves. */
  onNote?: (note: unknown) => void;

  private readonly child: ChildProcess;
  private readonly closed: Promise<void>;
  private readonly waiting = new Map<
    number,
    { resolve(value: unknown): void; reject(error: Violation): void }
  >();
  private nextId = 0;
  private failure?: Violation;

  constructor(request: RemoteRequest, env: NodeJS.ProcessEnv, trial: Trial) {
    this.child = fork(SECOND_PROGRAM, [JSON.stringify(request)], {
      execArgv: [],
      env: { ...process.env, ...env },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      serialization: 'advanced',
    });
    this.child.on('message', (message: RemoteMessage) => this.onMessage(message));
    this.closed = new Promise((resolve) => {
      this.child.on('close', (code, signal) => {
        this.fail(
          `The second process has ended, ${signal ? `by ${signal}` : `with the code ${code}`}.`,
        );
        resolve();
      });
    });
    const calls = new Proxy({} as RemoteCalls<Remote>, {
      // With a `then`, it would be taken for a promise.
      get: (_, method: string) =>
        method === 'then' ? undefined : (...args: unknown[]) => this.call(method, args),
    });
    this.remote = trial.watch('secondProcess', calls);
  }

  /** Its process id. */
  get pid(): number {
    return required(this.child.pid, "the second process's id");
  }

  /** Sends SIGKILL, and resolves once the process is gone. Its children are left as they are. */
  kill(): Promise<void> {
    this.child.kill('SIGKILL');
    return this.closed;
  }

  private call(method: string, args: readonly unknown[]): Promise<unknown> {
    if (this.failure) return Promise.reject(this.failure);
    const call: RemoteCall = { id: this.nextId++, method, args };
    return new Promise((resolve, reject) => {
      this.waiting.set(call.id, { resolve, reject });
      // It fails only if the process has ended, which rejects the call too.
      this.child.send(call, () => undefined);
    });
  }

  private onMessage(message: RemoteMessage): void {
    if (message.kind === 'note') return this.onNote?.(message.note);
    if (message.kind === 'uncaught') {
      const source = 'a callback, a timer or a promise that nothing awaits';
      return this.fail(`In a second process, it throws from ${source}:\n${message.stack}`);
    }
    const call = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.kind === 'returned') return call?.resolve(message.value);
    const { problem, code, breaks } = message;
    call?.reject(Object.assign(new Violation(`In a second process: ${problem}`), { code, breaks }));
  }

  private fail(problem: string): void {
    this.failure ??= new Violation(problem);
    for (const call of this.waiting.values()) call.reject(this.failure);
    this.waiting.clear();
  }
}
