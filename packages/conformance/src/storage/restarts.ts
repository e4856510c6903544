import type { Storage } from '@howdah/contracts';
import { underClause } from '../problems.js';
import { hasLocation, openLocked, type StorageSubject } from './subject.js';

/** A storage that a clause can open again, in whichever ways the adapter allows. */
export class Restartable {
  private constructor(
    private readonly subject: StorageSubject,
    /** The one that is open now. */
    public storage: Storage,
    private readonly location?: string,
  ) {}

  /** Opens and locks an empty one, at a new location if it can have one. */
  static async open(subject: StorageSubject): Promise<Restartable> {
    if (!(await hasLocation.isDeclaredBy(subject))) {
      const storage = await subject.open();
      await underClause('STORE-26', () => storage.lock());
      return new Restartable(subject, storage);
    }
    const location = subject.newLocation();
    return new Restartable(subject, await openLocked(subject, location), location);
  }

  /** Closes it and opens it again, if it has a location. Resolves to whether it has. */
  async reopen(): Promise<boolean> {
    const { subject, location } = this;
    if (location === undefined) return false;
    await underClause('STORE-28', async () => {
      await this.storage.close();
      this.storage = await openLocked(subject, location);
    });
    return true;
  }

  /** Crashes it, if it has a `crash` method. Resolves to whether it has. */
  async crash(): Promise<boolean> {
    if (!this.storage.crash) return false;
    this.storage = await this.subject.crash(this.storage);
    await underClause('STORE-35', () => this.storage.lock());
    return true;
  }

  /** Runs `check` now, and again after reopening and after a crash. All files must be closed. */
  async expectAlways(check: (storage: Storage) => Promise<void>): Promise<void> {
    await check(this.storage);
    if (await this.reopen()) await underClause('STORE-28', () => check(this.storage));
    if (await this.crash()) await underClause('STORE-32', () => check(this.storage));
  }
}
