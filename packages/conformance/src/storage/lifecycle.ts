import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Storage } from '@howdah/contracts';
import { expectCode, expectCodes, expectOneSuccess, expectThat } from '../expect.js';
import { payload, upTo } from '../payloads.js';
import { addTo, expectFile, expectNames, expectRange, put, setUp } from './files.js';
import { expectNothingUndone } from './handover.js';
import { callsWhileOpen } from './method-calls.js';
import { expectOneLockForAllPaths } from './spellings.js';
import { clause, hasLocation } from './subject.js';

/** Opening, locking and closing a storage. */
export const lifecycleClauses = [
  clause({
    id: 'STORE-25',
    level: 'MUST',
    text: 'A storage that is made without a location is empty, and shares nothing with any other.',
    reason: 'Each DataNode of an embedded cluster gets one, and replicas must really be separate.',
    examples: [{ options: undefined }, { options: {} }, { options: { location: undefined } }],
    async check({ open }, { options }) {
      const storage = await open(options);
      await storage.lock();
      await setUp(storage, 'a', payload(5));
      const other = await open(options);
      await expectNames(other, []);
      await other.lock();
      await put(other, 'a', payload(5, 1));
      await expectFile(other, 'a', payload(5, 1));
      await other.close();
      await expectFile(storage, 'a', payload(5));
    },
  }),
  clause({
    id: 'STORE-26',
    level: 'MUST',
    text: '`lock` throws `STORAGE_LOCKED` while the lock is held, even by the same object. The lock does not appear as a file in `list`.',
    reason: 'Two daemons that use the same storage would corrupt its edit log.',
    async check({ storage }) {
      const calls = upTo(3).map(() => storage.lock());
      await expectOneSuccess('locks', calls, 'STORAGE_LOCKED');
      await expectCode('A later lock', () => storage.lock(), 'STORAGE_LOCKED');
      await expectNames(storage, []);
    },
  }),
  clause({
    id: 'STORE-27',
    level: 'MUST',
    text: 'After `close`, every call on the storage or its open writers throws `CLOSED`. Closing it again does nothing.',
    reason: 'A daemon that has stopped must not write to files that a new daemon is using.',
    async check({ storage }) {
      await storage.lock();
      const calls = await callsWhileOpen(storage);
      await storage.close();
      await storage.close();
      await expectCodes(calls, 'CLOSED');
    },
  }),
  clause({
    id: 'STORE-28',
    level: 'MUST',
    text: 'Files stored at a given location remain after `close`, for the next storage that is opened there. One that was opened earlier, and takes the lock in between, undoes none of them.',
    reason: 'A cluster that is stopped and started again must still have its files.',
    needs: hasLocation,
    // A storage may load its files only when it is first asked for them.
    examples: [
      'list',
      'read',
      'create',
      'append',
      'truncate',
      'rename',
      'delete',
      'a late lock',
    ].map((firstCall) => ({ firstCall })),
    async check(subject, { firstCall }) {
      if (firstCall === 'a late lock') return expectNothingUndone(subject);
      const { open, newLocation } = subject;
      const location = newLocation();
      const first = await open({ location });
      const files = new Map([
        ['a', payload(5, 1)],
        ['b', payload(5, 2)],
      ]);
      await setUp(first, 'old', payload(9, 1));
      await first.truncate('old', 5);
      await first.rename('old', 'a');
      await setUp(first, 'deleted', payload(5));
      await first.delete('deleted');
      const unfinished = await first.create('b');
      await unfinished.append(payload(5, 2));
      await unfinished.sync();
      await first.close();

      const second = await open({ location: first.location ?? location });
      await callFirst(second, firstCall, files);
      await (await second.append('b')).close();
      const expectAll = async (storage: Storage): Promise<void> => {
        await expectNames(storage, files.keys());
        for (const [name, bytes] of files) await expectFile(storage, name, bytes);
      };
      await expectAll(second);
      await second.close();
      await expectAll(await open({ location }));
    },
  }),
  clause({
    id: 'STORE-29',
    level: 'MUST',
    text: "Of the storages at one location, only one holds the lock at a time. Only the holder's `close` releases it. Paths that lead to the same files, through a link or by another spelling, are one location.",
    reason:
      'A daemon that is started twice must be refused, but a daemon that restarts must be accepted.',
    needs: hasLocation,
    async check(subject) {
      const { open, newLocation } = subject;
      const location = newLocation();
      await open({ location });
      const storages = await Promise.all(upTo(4).map(() => open({ location })));
      const calls = storages.map((one) => one.lock().then(() => one));
      const holder = await expectOneSuccess('locks', calls, 'STORAGE_LOCKED');
      for (const one of storages) if (one !== holder) await one.close();

      const next = await open({ location });
      await expectCode(
        'lock, after the storages without the lock closed,',
        () => next.lock(),
        'STORAGE_LOCKED',
      );
      await holder.close();
      await next.lock();
      await expectCode('lock, by the holder,', () => next.lock(), 'STORAGE_LOCKED');
      await holder.close();
      const last = await open({ location });
      await expectCode('lock, after a repeated close,', () => last.lock(), 'STORAGE_LOCKED');
      await next.close();
      await last.lock();
      await expectOneLockForAllPaths(subject);
    },
  }),
  clause({
    id: 'STORE-30',
    level: 'MUST',
    text: 'A storage that chose its own temporary folder removes it on `close`.',
    reason: 'Each embedded job would otherwise leave its data behind.',
    needs: {
      description: 'a `location` that is a path on this machine',
      isDeclaredBy: ({ storage: { location = '' } }) =>
        isAbsolute(location) && existsSync(location),
    },
    async check({ storage }) {
      const location = storage.location!;
      await storage.lock();
      await setUp(storage, 'a', payload(5));
      await (await storage.create('unfinished')).append(payload(5));
      await storage.close();
      expectThat(
        !existsSync(location),
        `${location} should be removed by close, but still exists.`,
      );
    },
  }),
];

/** Calls `method` on the file `a`, and makes the same change to `files`. */
async function callFirst(
  storage: Storage,
  method: string,
  files: Map<string, Uint8Array>,
): Promise<void> {
  const bytes = files.get('a')!;
  switch (method) {
    case 'read':
      return expectRange(storage, 'a', bytes, 1, 9);
    case 'create':
      return void (await expectCode("create('a')", () => storage.create('a'), 'ALREADY_EXISTS'));
    case 'append':
      files.set('a', Buffer.concat([bytes, payload(3)]));
      return addTo(storage, 'a', payload(3));
    case 'truncate':
      files.set('a', bytes.subarray(0, 2));
      return storage.truncate('a', 2);
    case 'rename':
      files.set('b', bytes).delete('a');
      return storage.rename('a', 'b');
    case 'delete':
      files.delete('a');
      return storage.delete('a');
  }
}
