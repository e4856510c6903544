import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { constants } from 'node:os';
import { getSystemErrorName } from 'node:util';
import { inodesIn } from './inodes.js';
import { fileHandleMethods, wrap, WRITES, type Functions } from './wrap.js';

/** Which calls of `node:fs` fail, and with which of the system's errors. */
export interface Fault {
  readonly calls: 'writes' | 'syncs of files' | 'syncs of folders';
  readonly error: 'ENOSPC' | 'EDQUOT' | 'EIO';
}

/** In a second process: makes calls of `node:fs` fail, as they do on a full or a broken disk. */
export class Faults {
  private fault?: Fault;
  private location = '';
  private failures = 0;

  /** Prepares the functions. None fails until `set` is called. */
  async install(): Promise<void> {
    const [functions, methods] = [fs as unknown as Functions, await fileHandleMethods()];
    for (const name of [...WRITES, 'fsync', 'fdatasync']) {
      const errorFor = (target: unknown): Error | undefined =>
        this.errorFor(WRITES.includes(name), target);
      wrap(functions, `${name}Sync`, (call, _, args) => {
        const error = errorFor(args[0]);
        if (error) throw error;
        return call(args);
      });
      wrap(functions, name, (call, _, args) => {
        const error = errorFor(args[0]);
        return error ? process.nextTick(args.at(-1) as () => void, error) : call(args);
      });
      for (const owner of [fs.promises as unknown as Functions, methods]) {
        wrap(owner, name.replace(/^f/, ''), (call, self, args) => {
          const error = errorFor(owner === methods ? self.fd : args[0]);
          return error ? Promise.reject(error) : call(args);
        });
      }
    }
    syncBuiltinESMExports();
  }

  /** Starts a fault in the folder `location`, or ends it. Returns how many calls the last one has failed. */
  set(location: string, fault?: Fault): number {
    const { failures } = this;
    [this.location, this.fault, this.failures] = [location, fault, 0];
    return failures;
  }

  private errorFor(isWrite: boolean, target: unknown): Error | undefined {
    const { fault, location } = this;
    if (!fault || isWrite !== (fault.calls === 'writes')) return undefined;
    const stats = typeof target === 'number' ? fs.fstatSync(target, { bigint: true }) : undefined;
    const isInside = stats ? inodesIn(location).has(stats.ino) : String(target).includes(location);
    if (!isInside) return undefined;
    const isFolder = stats?.isDirectory() ?? false;
    if (isFolder !== (fault.calls === 'syncs of folders')) return undefined;
    this.failures++;
    const errno = -constants.errno[fault.error];
    return Object.assign(new Error(fault.error), { errno, code: getSystemErrorName(errno) });
  }
}
