// A mutant may delete any folder, listen on any address, or signal any process. So it runs under
// bubblewrap, with a read-only view of the machine, and with processes and a network of its own.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { ROOT } from './instrument.js';

const WORKER = fileURLToPath(new URL('worker.js', import.meta.url));
/** The modules of earlier mutants are never freed. */
const MAX_CHECKS = 300;

/** A worker in a sandbox. It is started when it is needed, and again after it has ended. */
export class Sandbox {
  #folder;
  #child;
  #checks = 0;

  /** @param folder - The one folder of the machine's that it may write in. */
  constructor(folder) {
    this.#folder = folder;
  }

  /** Resolves to what `worker.js` answers. A crash or an endless loop is a failure too. */
  async check(request) {
    if (this.#checks++ >= MAX_CHECKS) this.stop();
    const child = (this.#child ??= await this.#start());
    const done = new AbortController();
    const { signal } = done;
    // The deadline is for each trial, and a clause has many.
    const timer = setTimeout(() => this.stop(), 4 * request.deadlineMs);
    child.send(request, () => undefined);
    const answer = await Promise.race([
      once(child, 'message', { signal }).then(([message]) => message),
      once(child, 'exit', { signal }).then(() => ({
        status: 'failed',
        problem: 'It crashes or loops.',
      })),
    ]);
    done.abort();
    clearTimeout(timer);
    if (answer.status === 'failed' && !answer.isClean) this.stop();
    return answer;
  }

  /** Ends the worker, with all that it has started. */
  stop() {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
    this.#checks = 0;
  }

  async #start() {
    // The disk's lock uses /tmp for a long path. The project may be in there too.
    const tmp = ['--tmpfs', '/tmp', '--ro-bind', ROOT, ROOT];
    const mounts = ['--ro-bind', '/', '/', ...tmp, '--bind', this.#folder, this.#folder];
    const own = ['--dev', '/dev', '--proc', '/proc', '--unshare-pid', '--unshare-net'];
    const child = fork(WORKER, {
      execPath: 'bwrap',
      execArgv: [
        ...mounts,
        ...own,
        '--die-with-parent',
        process.execPath,
        '--max-old-space-size=512',
      ],
      env: { ...process.env, TMPDIR: '/dev/shm' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    await new Promise((resolve, reject) => {
      const problem = 'The worker did not start. It needs Linux, bubblewrap and `npm run build`.';
      const fail = (cause) => reject(new Error(problem, { cause }));
      child.once('message', resolve).once('error', fail).once('exit', fail);
    });
    child.once('exit', () => void (this.#child === child && (this.#child = undefined)));
    return child;
  }
}
