import { HowdahError } from '@howdah/contracts';
import { disk } from '@howdah/storage-disk';
import { memory } from '@howdah/storage-memory';
import { onCode, wrap } from '../support/wrap.js';

/** Small enough to fill. */
export const correctStorage = () => memory({ capacityBytes: 8 * 2 ** 20 });

/** A storage in memory with some of its members replaced. */
const storage = (change) => () => {
  const inner = correctStorage();
  return wrap(inner, change(inner));
};

/** A storage in memory with some members of each writer replaced. */
const writers = (change) =>
  storage((inner) => {
    const broken = (writer) => wrap(writer, change(writer));
    return {
      create: (name) => inner.create(name).then(broken),
      append: (name) => inner.append(name).then(broken),
    };
  });

/** A storage on disk with some of its members replaced. */
const onDisk = (change) => (options) => {
  const inner = disk(options);
  return wrap(inner, change(inner, options?.location));
};

const nothing = async () => undefined;
const refuse = (code) => Promise.reject(new HowdahError(code, 'No.'));

/** A writer that holds what it is given until it is synced or closed. */
const buffering = (keep) => (writer) => {
  const held = [];
  const flush = async () => {
    for (const data of held.splice(0)) await writer.append(data);
  };
  return {
    append: async (data) => void held.push(keep(data)),
    sync: () => flush().then(() => writer.sync()),
    close: () => flush().then(() => writer.close()),
  };
};

const deleteThenRename = storage((inner) => ({
  rename: (from, to) => inner.delete(to).then(() => inner.rename(from, to)),
}));

/** For each clause, plausible mistakes that it must catch. */
export const brokenStorages = {
  'STORE-1': {
    'makes a file only at its first append': storage((inner) => ({
      async create(name) {
        let writer;
        const append = async (data) => (writer ??= await inner.create(name)).append(data);
        return { append, sync: async () => writer?.sync(), close: async () => writer?.close() };
      },
    })),
  },
  'STORE-2': {
    'empties a file that exists': storage((inner) => ({
      create: (name) => inner.delete(name).then(() => inner.create(name)),
    })),
    'looks first, and creates later': storage((inner) => ({
      async create(name) {
        if ((await inner.list()).includes(name)) return refuse('ALREADY_EXISTS');
        return inner.create(name).catch(() => inner.append(name));
      },
    })),
  },
  'STORE-3': {
    'ignores a short write': writers((writer) => ({
      append: (data) => writer.append(data.subarray(0, 2 ** 20)),
    })),
    'stores bytes as text': writers((writer) => ({
      append: (data) => writer.append(Buffer.from(Buffer.from(data).toString())),
    })),
  },
  'STORE-4': { "keeps the caller's buffer": writers(buffering((data) => data)) },
  'STORE-5': { 'hides what is not synced': writers(buffering((data) => data.slice())) },
  'STORE-6': {
    'empties a file that it opens for append': storage((inner) => ({
      append: (name) => inner.truncate(name, 0).then(() => inner.append(name)),
    })),
  },
  'STORE-7': {
    'pads a read past the end with zeros': storage((inner) => ({
      async read(name, offset, length) {
        const padded = new Uint8Array(Math.min(length, 2 ** 22));
        padded.set(await inner.read(name, offset, length));
        return padded;
      },
    })),
    'holds an offset in 32 bits': storage((inner) => ({
      read: (name, offset, length) => inner.read(name, offset >>> 0, length),
    })),
  },
  'STORE-8': {
    'reads into one buffer, again and again': storage((inner) => {
      const buffer = new Uint8Array(1024);
      return {
        async read(name, offset, length) {
          const bytes = await inner.read(name, offset, length);
          buffer.set(bytes);
          return buffer.subarray(0, bytes.length);
        },
      };
    }),
  },
  'STORE-9': {
    'trusts its cache while the size is the same': storage((inner) => {
      const cache = new Map();
      return {
        async read(name, offset, length) {
          const sizeBytes = await inner.size(name);
          if (cache.get(name)?.length !== sizeBytes)
            cache.set(name, await inner.read(name, 0, sizeBytes));
          return cache.get(name).slice(offset, offset + length);
        },
      };
    }),
    'takes a size of 0 for no size': storage((inner) => ({
      truncate: async (name, sizeBytes) => sizeBytes && inner.truncate(name, sizeBytes),
    })),
  },
  'STORE-10': {
    'holds a size in 32 bits': storage((inner) => ({
      truncate: (name, sizeBytes) => inner.truncate(name, sizeBytes >>> 0),
    })),
    'lets a size that is too large pass': storage((inner) => ({
      truncate: async (name, size) => inner.truncate(name, Math.min(size, await inner.size(name))),
    })),
  },
  'STORE-11': {
    'takes an infinite length for none': storage((inner) => ({
      read: (name, offset, length) => inner.read(name, offset, length === Infinity ? 0 : length),
    })),
    'takes a negative offset as 0': storage((inner) => ({
      read: (name, offset, length) => inner.read(name, Math.max(0, offset), length),
    })),
  },
  'STORE-12': {
    'has one open file for all writers': storage((inner) => {
      let current;
      const append = (data) => current.append(data);
      return { create: async (name) => wrap((current = await inner.create(name)), { append }) };
    }),
  },
  'STORE-13': { 'closes by only syncing': writers((writer) => ({ close: () => writer.sync() })) },
  'STORE-14': {
    'deletes by a pattern, in which _ matches any character': storage((inner) => ({
      async delete(name) {
        const pattern = new RegExp(`^${name.replaceAll('.', '[.]').replaceAll('_', '.')}$`);
        for (const one of await inner.list()) if (pattern.test(one)) await inner.delete(one);
      },
    })),
    'keeps its lock in a file with a legal name': storage((inner) => ({
      lock: () => inner.lock().then(() => inner.create('lock')),
      list: async () => (await inner.list()).filter((name) => name !== 'lock'),
    })),
  },
  'STORE-15': {
    'does not check the new name in a rename': storage((inner) => ({
      rename: (from, to) => inner.rename(from, to.toLowerCase()),
    })),
  },
  'STORE-16': {
    'makes a missing file when asked to append': storage((inner) => ({
      append: (name) => inner.append(name).catch(() => inner.create(name)),
    })),
    'removes the target before it looks for the source': deleteThenRename,
  },
  'STORE-17': {
    'refuses to replace': storage((inner) => ({
      rename: async (from, to) =>
        (await inner.list()).includes(to) ? refuse('ALREADY_EXISTS') : inner.rename(from, to),
    })),
  },
  'STORE-18': {
    'sets the new name, and then removes the old': storage((inner) => ({
      rename: (from, to) => inner.rename(from, to).then(() => inner.delete(from)),
    })),
  },
  'STORE-19': { 'renames in two steps': deleteThenRename },
  'STORE-20': {
    'throws for a file that is gone already': storage((inner) => ({
      delete: (name) => inner.size(name).then(() => inner.delete(name)),
    })),
  },
  'STORE-21': {
    'caches sizes, and forgets that a rename changes them': storage((inner) => {
      const cache = new Map();
      const forgetting = (method) => (name, size) => (
        cache.delete(name),
        inner[method](name, size)
      );
      return {
        size: async (name) =>
          cache.set(name, cache.get(name) ?? (await inner.size(name))).get(name),
        ...Object.fromEntries(['create', 'append', 'truncate'].map((m) => [m, forgetting(m)])),
      };
    }),
  },
  'STORE-22': {
    'reports infinite space': storage(() => ({
      space: async () => ({ capacityBytes: Infinity, freeBytes: Infinity }),
    })),
  },
  'STORE-23': {
    'drops what does not fit, silently': writers((writer) => ({
      append: (data) => writer.append(data).catch(onCode('STORAGE_FULL', nothing)),
    })),
  },
  'STORE-24': {
    'always claims to be empty': storage((inner) => {
      const atFirst = inner.space();
      return { space: () => atFirst };
    }),
  },
  'STORE-25': {
    'uses the same folder whenever it is given none': () =>
      (sharedDefault ??= wrap(correctStorage(), {
        close: async () => (sharedDefault = undefined),
      })),
  },
  'STORE-26': {
    'lets the holder lock again': storage((inner) => ({ lock: () => inner.lock().catch(nothing) })),
  },
  'STORE-27': { 'goes on working after close': storage(() => ({ close: nothing })) },
  'STORE-28': {
    'cleans up a location that it was given': onDisk((inner, location) => ({
      async close() {
        if (location) for (const name of await inner.list()) await inner.delete(name);
        await inner.close();
      },
    })),
  },
  'STORE-29': {
    'keeps its lock in a field': onDisk(() => {
      let locks = 0;
      return { lock: async () => locks++ > 0 && refuse('STORAGE_LOCKED') };
    }),
  },
  'STORE-30': {
    'leaves its temporary folder behind': onDisk((inner) => {
      let closes = 0;
      // The second close is the suite's own clean-up.
      return { close: async () => closes++ > 0 && inner.close() };
    }),
  },
  'STORE-31': {
    'does nothing to sync': writers(() => ({ sync: nothing })),
    'syncs only once': writers((writer) => {
      let syncing;
      return { sync: () => (syncing ??= writer.sync()) };
    }),
  },
  'STORE-32': { 'closes without syncing': writers(() => ({ close: nothing })) },
  'STORE-33': {
    'renames by making a copy that it never syncs': storage((inner) => ({
      async rename(from, to) {
        await (await inner.create(to)).append(await inner.read(from, 0, Infinity));
        await inner.delete(from);
      },
    })),
  },
  'STORE-34': { 'renames in two steps': deleteThenRename },
  'STORE-35': {
    'stays locked after a crash': storage((inner) => ({
      crash: async () => wrap(await inner.crash(), { lock: () => refuse('STORAGE_LOCKED') }),
    })),
  },
  'STORE-36': {
    'takes only finite lengths': storage((inner) => ({
      read: async (name, offset, length) =>
        length === Infinity ? refuse('INVALID_ARGUMENT') : inner.read(name, offset, length),
    })),
  },
  'STORE-44': {
    'takes its location for a URL': (options) =>
      disk(options?.location ? { location: decodeURI(options.location) } : {}),
  },
  'STORE-45': {
    'waits for its writers to be closed': storage((inner) => {
      const closings = [];
      const counted = (writer) => {
        let onClosed;
        closings.push(new Promise((resolve) => (onClosed = resolve)));
        return wrap(writer, { close: () => writer.close().then(onClosed) });
      };
      return {
        create: (name) => inner.create(name).then(counted),
        close: () => Promise.all(closings).then(() => inner.close()),
      };
    }),
  },
  'STORE-46': {
    'removes temporary files before it has the lock': async (options) => {
      const inner = disk(options);
      for (const name of await inner.list()) if (name.endsWith('.tmp')) await inner.delete(name);
      return inner;
    },
  },
  'STORE-55': {
    'hides the files that were made between its opening and its lock': async (options) => {
      const inner = disk(options);
      const atOpening = await inner.list();
      let unseen = [];
      return wrap(inner, {
        async lock() {
          await inner.lock();
          unseen = (await inner.list()).filter((name) => !atOpening.includes(name));
        },
        list: async () => (await inner.list()).filter((name) => !unseen.includes(name)),
      });
    },
  },
  'CLUSTER-2': {
    'takes any options to hold a location': (options) =>
      options && !options.location ? refuse('INVALID_ARGUMENT') : correctStorage(),
  },
};

let sharedDefault;
