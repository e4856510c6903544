import type { Storage, StorageFactory, StorageOptions } from '@howdah/contracts';
import { clausesOn, type Capability, type Trial } from '../clause.js';
import { expectBytes, expectEqual, show, type Calls } from '../expect.js';
import { MIB, payload } from '../payloads.js';

/** Declares a clause of the storage's spec. */
export const clause = clausesOn<StorageSubject>();

/** A fresh, temporary storage. What is opened through this is closed after the trial. */
export interface StorageSubject {
  readonly storage: Storage;
  /** Another storage from the same factory. */
  open(options?: StorageOptions): Promise<Storage>;
  /** Crashes a storage, and resolves to what is left. */
  crash(storage: Storage): Promise<Storage>;
}

/** Makes a {@link StorageSubject}. */
export async function openStorage(factory: StorageFactory, trial: Trial): Promise<StorageSubject> {
  const closeLater = (storage: Storage): Storage => {
    trial.defer(() => storage.close());
    return storage;
  };
  return {
    storage: closeLater(await factory()),
    open: async (options) => closeLater(await factory(options)),
    crash: async (storage) => closeLater(await storage.crash!()),
  };
}

/** The storage can simulate a power cut. */
export const canCrash: Capability<StorageSubject> = {
  description: 'a `crash` method',
  isDeclaredBy: ({ storage }) => storage.crash !== undefined,
};

/** The storage can be opened again after it is closed. */
export const hasLocation: Capability<StorageSubject> = {
  description: 'a `location`',
  isDeclaredBy: ({ storage }) => storage.location !== undefined,
};

/** The storage is small enough for a test to fill it. */
export const isSmall: Capability<StorageSubject> = {
  description: 'a capacity of at most 64 MiB',
  isDeclaredBy: async ({ storage }) => (await storage.space()).capacityBytes <= 64 * MIB,
};

/** Makes a file of these chunks, and closes it. */
export async function put(storage: Storage, name: string, ...chunks: Uint8Array[]): Promise<void> {
  const writer = await storage.create(name);
  for (const chunk of chunks) await writer.append(chunk);
  await writer.close();
}

/** Expects a file to hold exactly these chunks. */
export async function expectFile(
  storage: Storage,
  name: string,
  ...chunks: Uint8Array[]
): Promise<void> {
  const bytes = Buffer.concat(chunks);
  expectEqual(`size(${show(name)})`, await storage.size(name), bytes.length);
  expectBytes(`The file ${show(name)}`, await storage.read(name, 0, bytes.length), bytes);
}

/** Expects exactly these files. */
export async function expectNames(storage: Storage, names: Iterable<string>): Promise<void> {
  expectEqual('list(), sorted,', [...(await storage.list())].sort(), [...names].sort());
}

/** Every call that needs the file `name` to exist. */
export function callsOnExisting(storage: Storage, name: string): Calls {
  const shown = show(name);
  return {
    [`append(${shown})`]: () => storage.append(name),
    [`read(${shown}, 0, 1)`]: () => storage.read(name, 0, 1),
    [`read(${shown}, 0, 0)`]: () => storage.read(name, 0, 0),
    [`size(${shown})`]: () => storage.size(name),
    [`truncate(${shown}, 0)`]: () => storage.truncate(name, 0),
    [`rename(${shown}, 'other')`]: () => storage.rename(name, 'other'),
  };
}

/** Every call that takes the name of a file. */
export function callsOnName(storage: Storage, name: string): Calls {
  return {
    ...callsOnExisting(storage, name),
    [`create(${show(name)})`]: () => storage.create(name),
    [`delete(${show(name)})`]: () => storage.delete(name),
  };
}

/** Opens a writer, and resolves to every call that must fail once the storage is closed. */
export async function callsWhileOpen(storage: Storage): Promise<Calls> {
  await put(storage, 'a', payload(3));
  const writer = await storage.create('unfinished');
  return {
    ...callsOnName(storage, 'a'),
    'list()': () => storage.list(),
    'space()': () => storage.space(),
    'lock()': () => storage.lock(),
    "An open writer's append": () => writer.append(payload(1)),
    "An open writer's sync": () => writer.sync(),
  };
}
