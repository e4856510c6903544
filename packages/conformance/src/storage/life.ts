import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { expectCode, expectCodes, expectOneWinner, expectThat } from '../expect.js';
import { payload, upTo } from '../payloads.js';
import { callsWhileOpen, clause, expectFile, expectNames, hasLocation, put } from './subject.js';

/** Opening, locking and closing a storage. */
export const lifeClauses = [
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
    text: '`lock` throws `STORAGE_LOCKED` while the lock is held, even by the same object. The lock is not a file in `list`.',
    reason: 'Two daemons that are handed one storage would ruin its edit log.',
    async check({ storage }) {
      const racers = upTo(3).map(() => storage.lock());
      await expectOneWinner('locks', racers, 'STORAGE_LOCKED');
      await expectCode('A later lock', () => storage.lock(), 'STORAGE_LOCKED');
      await expectNames(storage, []);
    },
  }),
  clause({
    id: 'STORE-27',
    level: 'MUST',
    text: 'After `close`, every call on the storage or its open writers throws `CLOSED`. Closing it again does nothing.',
    reason: 'A daemon that has stopped must not write behind the back of its successor.',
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
    text: 'What was stored under a given location stays after `close`, for the next storage opened there.',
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
    text: "Of the storages at one location, one holds the lock at a time. Only the holder's `close` frees it.",
    reason: 'A daemon that is started twice must be refused, and one that restarts must not be.',
    needs: hasLocation,
    async check({ storage: { location }, open }) {
      const rivals = await Promise.all(upTo(4).map(() => open({ location })));
      const racers = rivals.map((rival) => rival.lock().then(() => rival));
      const holder = await expectOneWinner('locks', racers, 'STORAGE_LOCKED');
      for (const rival of rivals) if (rival !== holder) await rival.close();

      const next = await open({ location });
      await expectCode('lock, after the losers closed,', () => next.lock(), 'STORAGE_LOCKED');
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
      expectThat(!existsSync(location), `${location} is still there.`);
    },
  }),
];
