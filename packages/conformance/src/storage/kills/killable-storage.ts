import { required, type Storage } from '@howdah/contracts';
import type { Trial } from '../../clause.js';
import { underClause } from '../../problems.js';
import type { SecondProcess } from '../../remote/second-process.js';
import type { StorageRemote } from '../remote.js';
import { openRemotely, startStorageProcess } from './remote-storage.js';

/** When to kill the process that has the storage. */
export interface Kill {
  /** The method that it waits for, such as `rename`, `writer.sync` or `open`, or else `any`. */
  readonly call: string;
  /**
   * `after`: the moment that the call resolves. `inside`: between two of its changes to files, or in
   * the midst of one, at a point not tried before. A number: after that percentage of its usual time.
   */
  readonly when: 'after' | 'inside' | number;
  /** How many calls of the method to let pass first. */
  readonly skip?: number;
  /** How many processes to kill in this way; 1 by default. */
  readonly times?: number;
}

/** A storage in a second process, which is killed as planned and can then be started again. */
export class KillableStorage {
  /** How the last process was killed, in words, until the next is started. */
  lastKill?: string;
  /** Whether that kill made a call fail. */
  wasInterrupted = false;
  /** Whether a kill inside `lock` has left the lock unusable, which the spec allows. */
  isLockStuck = false;

  private process?: SecondProcess<StorageRemote>;
  private current?: Storage;
  private plan?: Kill;
  private wasKilledInLock = false;
  private readonly tried: string[] = [];
  private readonly durationsMs = new Map<string, number>();

  constructor(
    private readonly trial: Trial,
    private readonly location: string,
  ) {}

  /** The storage in the current process. */
  get storage(): Storage {
    return required(this.current, 'an open storage');
  }

  /** Whether there is no process, at first or after a kill. */
  get needsStart(): boolean {
    return !this.process || this.lastKill !== undefined;
  }

  /** Plans the next kill, in place of any other, or else none. */
  planKill(plan: Kill | undefined): void {
    this.plan = plan;
  }

  /** Starts a new process once the last is gone, and opens and locks the storage there. */
  async start(): Promise<void> {
    await this.process?.kill();
    [this.lastKill, this.wasInterrupted] = [undefined, false];
    this.process = await startStorageProcess(this.trial);
    this.process.onNote = (point) => {
      this.tried.push(point as string);
      this.noteKill(point as string);
    };
    // It has then loaded the adapter, which would take far longer than any kill's delay.
    await this.process.remote.newResources();
    await this.open('STORE-35');
  }

  /** Closes the storage and opens it again, in the same process. */
  async reopen(): Promise<boolean> {
    await this.storage.close();
    await this.open('STORE-29');
    return true;
  }

  /** Calls its `crash`, if it has one. Resolves to whether it has. */
  async crash(): Promise<boolean> {
    if (!this.storage.crash) return false;
    await this.storage.crash();
    await underClause('STORE-35', () => this.storage.lock());
    return true;
  }

  private async open(lockClause: string): Promise<void> {
    this.current = await openRemotely((method, args) => this.call(method, args), this.location);
    await underClause(lockClause, () => this.storage.lock());
  }

  private async call(method: string, args: unknown[]): Promise<unknown> {
    const process = this.process!;
    const { when, call } = this.planFor(method) ?? {};
    const search = { tried: this.tried, isOneMethod: call !== 'any' };
    const isSoon =
      method === 'writer.append' &&
      this.plan?.when === 'after' &&
      this.plan.call.startsWith('writer.');
    const kill = when === 'inside' ? search : when === 'after' ? when : isSoon ? 'soon' : undefined;
    const startMs = performance.now();
    const answer = process.remote.call(method, args, kill);
    if (when === 'after') this.noteKill(`just after \`${method}\``);
    if (typeof when === 'number') {
      this.noteKill(`during \`${method}\``);
      // A timer cannot wait for less than a millisecond.
      const delayMs = ((this.durationsMs.get(method) ?? 1) * when) / 100;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
      void process.kill();
    }
    try {
      const result = await answer;
      this.durationsMs.set(method, performance.now() - startMs);
      if (method === 'lock') this.wasKilledInLock = false;
      return result;
    } catch (error) {
      // An error of the adapter's has a code. The end of its process has none.
      if (this.lastKill && !('code' in (error as Error))) this.wasInterrupted = true;
      if (method === 'lock' && this.wasInterrupted) this.wasKilledInLock = true;
      else if (method === 'lock') this.isLockStuck = this.wasKilledInLock;
      throw error;
    }
  }

  private planFor(method: string): Kill | undefined {
    const { plan } = this;
    // `crash` is only for tests. A kill inside `lock` may end the sequence, so `any` leaves it out.
    if (!plan || this.lastKill || method === 'crash') return undefined;
    if (plan.call !== method && (plan.call !== 'any' || method === 'lock')) return undefined;
    if (!plan.skip) return plan;
    this.plan = { ...plan, skip: plan.skip - 1 };
    return undefined;
  }

  private noteKill(where: string): void {
    this.lastKill = `a kill ${where}`;
    const { times = 1 } = this.plan ?? {};
    this.plan = this.plan && times > 1 ? { ...this.plan, times: times - 1 } : undefined;
  }
}
