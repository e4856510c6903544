import type { Storage, StorageSpace, StorageWriter } from '@howdah/contracts';
import type { Trial } from '../../clause.js';
import { startSecondProcess, type SecondProcess } from '../../remote/second-process.js';
import type { StorageRemote } from '../remote.js';

/** Makes one call in a second process, as `StorageRemote.call` describes. */
export type Call = (method: string, args: unknown[]) => Promise<unknown>;

/** Starts a process that can open a storage. */
export function startStorageProcess(trial: Trial): Promise<SecondProcess<StorageRemote>> {
  return startSecondProcess<StorageRemote>('storage', trial);
}

/** Opens the storage at `location` in a second process, and resolves to an object that stands for it. */
export async function openRemotely(call: Call, location: string): Promise<Storage> {
  const { canCrash } = (await call('open', [location])) as { canCrash: boolean };
  const method =
    <Result = void>(name: string, ...first: unknown[]) =>
    (...args: unknown[]) =>
      call(name, [...first, ...args]) as Promise<Result>;
  const opener = (how: string) => async (name: string) => {
    await call(how, [name]);
    const writer: StorageWriter = {
      append: method('writer.append', name),
      sync: method('writer.sync', name),
      close: method('writer.close', name),
    };
    return writer;
  };
  const storage: Storage = {
    location,
    create: opener('create'),
    append: opener('append'),
    read: method<Uint8Array>('read'),
    size: method<number>('size'),
    truncate: method('truncate'),
    rename: method('rename'),
    delete: method('delete'),
    list: method<string[]>('list'),
    space: method<StorageSpace>('space'),
    lock: method('lock'),
    close: method('close'),
    crash: canCrash ? () => call('crash', []).then(() => storage) : undefined,
  };
  return storage;
}
