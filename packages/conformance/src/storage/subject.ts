import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Storage, StorageFactory, StorageOptions } from '@howdah/contracts';
import { clausesOn, type Capability, type Trial } from '../clause.js';
import { MIB } from '../payloads.js';
import { underClause } from '../problems.js';

/** Declares a clause of the storage's spec. */
export const clause = clausesOn<StorageSubject>();

/** A fresh, temporary storage. What is opened through this is closed after the trial. */
export interface StorageSubject {
  readonly storage: Storage;
  readonly trial: Trial;
  /** Another storage from the same factory. */
  open(options?: StorageOptions): Promise<Storage>;
  /** Crashes a storage, and resolves to what is left. */
  crash(storage: Storage): Promise<Storage>;
  /** The path of a folder that does not exist yet. It is removed after the trial. */
  newLocation(): string;
}

/** The calls that give an object with methods, and what a failure calls that object. */
const RESULT_NAMES = { create: 'writer', append: 'writer', crash: 'storage' };

/** Makes a {@link StorageSubject}. */
export async function openStorage(factory: StorageFactory, trial: Trial): Promise<StorageSubject> {
  const closeLater = (storage: Storage): Storage => {
    trial.defer(() => storage.close());
    return storage;
  };
  const module = trial.watch('module', { default: factory });
  const open = async (...options: [StorageOptions?]): Promise<Storage> =>
    closeLater(trial.watch('storage', await module.default(...options), RESULT_NAMES));
  return {
    storage: await open(),
    trial,
    open,
    crash: async (storage) => closeLater(await storage.crash!()),
    newLocation() {
      // Not async, since a virtual clock would take the wait for a deadlock.
      const parent = mkdtempSync(join(tmpdir(), 'howdah-'));
      trial.defer(() => rmSync(parent, { recursive: true, force: true }));
      return join(parent, 'node');
    },
  };
}

/** The storage can simulate a power cut. */
export const canCrash: Capability<StorageSubject> = {
  description: 'a `crash` method',
  isDeclaredBy: ({ storage }) => storage.crash !== undefined,
};

/** The storage can be opened again after it is closed. */
export const hasLocation = {
  description: 'a `location`',
  async isDeclaredBy({ storage, open, newLocation }): Promise<boolean> {
    if (storage.location !== undefined) return true;
    // It may declare only a location that it was given.
    const given = await open({ location: newLocation() }).catch(() => undefined);
    return given?.location !== undefined;
  },
} satisfies Capability<StorageSubject>;

/** Opens and locks the storage at `location`, as a daemon does when it starts. */
export async function openLocked({ open }: StorageSubject, location: string): Promise<Storage> {
  const storage = await open({ location });
  await underClause('STORE-29', () => storage.lock());
  return storage;
}

/** The storage is small enough for a test to fill it. */
export const isSmall = {
  description: 'a capacity of at most 64 MiB',
  isDeclaredBy: async ({ storage }): Promise<boolean> =>
    (await storage.space()).capacityBytes <= 64 * MIB,
} satisfies Capability<StorageSubject>;
