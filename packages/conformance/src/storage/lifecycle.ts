import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { expectCode, expectCodes, expectOneSuccess, expectThat } from '../expect.js';
import { payload, upTo } from '../payloads.js';
import { callsWhileOpen, clause, expectFile, expectNames, hasLocation, put } from './subject.js';

/** Opening, locking and closing a storage. */
export const lifecycleClauses = [
  clause({
    id: 'STORE-25',
    level: 'MUST',
    text: 'A storage that is made without a location is empty, and shares nothing with any other.',
    reason: 'Each DataNode of an embedded cluster gets one, and replicas must really be separate.',
    async check({ storage, open }) {
      await storage.lock();
      await put(storage, 'a', payload(5));
      const other = await open();
      await expectNames(other, []);
      await other.lock();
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
      const calls = await callsWhileOpen(storage);
      await storage.close();
      await storage.close();
      await expectCodes(calls, 'CLOSED');
    },
  }),
  clause({
    id: 'STORE-28',
    level: 'MUST',
    text: 'Files stored at a given location remain after `close`, for the next storage that is opened there.',
    reason: 'A cluster that is stopped and started again must still have its files.',
    needs: hasLocation,
    async check({ storage: { location }, open }) {
      const first = await open({ location });
      await put(first, 'a', payload(5, 1));
      const unfinished = await first.create('b');
      await unfinished.append(payload(5, 2));
      await unfinished.sync();
      await first.close();

      const second = await open({ location });
      await expectNames(second, ['a', 'b']);
      await expectFile(second, 'a', payload(5, 1));
      await (await second.append('b')).close();
      await expectFile(second, 'b', payload(5, 2));
    },
  }),
  clause({
    id: 'STORE-29',
    level: 'MUST',
    text: "Of the storages at one location, only one holds the lock at a time. Only the holder's `close` releases it.",
    reason:
      'A daemon that is started twice must be refused, but a daemon that restarts must be accepted.',
    needs: hasLocation,
    async check({ storage: { location }, open }) {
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
      await holder.close();
      const last = await open({ location });
      await expectCode('lock, after a repeated close,', () => last.lock(), 'STORAGE_LOCKED');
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
      await put(storage, 'a', payload(5));
      await storage.close();
      expectThat(
        !existsSync(location),
        `${location} should be removed by close, but still exists.`,
      );
    },
  }),
];
