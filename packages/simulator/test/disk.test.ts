import { Simulation } from '@howdah/simulator';
import { describe, expect, test } from 'vitest';
import { ascii, outcomes, textOf, watch } from './support.js';

async function write(storage, name, text) {
  const file = await storage.create(name);
  await file.append(ascii(text));
  await file.close();
}

/** A host whose disk has the file `a`, with `old` in it, durably. */
async function setUp(sim = new Simulation(1), options = {}) {
  const host = sim.host('node1');
  const disk = host.disk('data', options);
  const storage = disk.open();
  await sim.run(write(storage, 'a', 'old'));
  const code = (work) =>
    sim.run(work).then(
      () => 'ok',
      (error) => error.code,
    );
  const snapshot = () =>
    disk
      .files()
      .map((name) => `${name}=${textOf(disk.contents(name)).replaceAll('\0', '0')}`)
      .join(' ');
  return { sim, host, disk, storage, code, snapshot };
}

describe('a crash', () => {
  const unsyncedTail = (goDown) => async (sim) => {
    const { host, disk, storage, snapshot } = await setUp(sim, { capacityBytes: 100 });
    await sim.run(async () => (await storage.append('a')).append(ascii('XY')));
    goDown(host);
    const found = snapshot();
    expect((await sim.run(disk.open().space())).freeBytes).toBe(100 - disk.contents('a').length);
    return found;
  };

  test.each(['crash', 'losePower'])(
    'by %s drops, keeps, tears or zeroes what was not synced',
    async (faultMethod) => {
      expect(
        await outcomes(
          unsyncedTail((host) => host[faultMethod]()),
          150,
        ),
      ).toEqual(['a=old', 'a=old00', 'a=oldX', 'a=oldX0', 'a=oldXY']);
    },
  );

  test('of the process alone loses nothing, and makes nothing durable', async () => {
    expect(await outcomes(unsyncedTail((host) => host.kill()))).toEqual(['a=oldXY']);
    expect(await outcomes(unsyncedTail((host) => (host.kill(), host.crash())))).toContain('a=old');
  });

  test('may lose a file that was never synced, but data that survives one crash survives the next', async () => {
    const found = await outcomes(async (sim) => {
      const { host, storage, snapshot } = await setUp(sim);
      await sim.run(async () => (await storage.create('b')).append(ascii('X')));
      host.crash();
      const first = snapshot();
      host.crash();
      expect(snapshot()).toBe(first);
      return first;
    });
    expect(found).toEqual(['a=old', 'a=old b=', 'a=old b=0', 'a=old b=X']);
  });

  test('happens before or after the effect of a call in flight, which never returns', async () => {
    const found = await outcomes(async (sim) => {
      const { host, storage, snapshot } = await setUp(sim, { syncMs: [2, 2] });
      const rename = watch(storage.rename('a', 'b'));
      await sim.runFor(sim.random.between(0, 1.99));
      host.crash();
      await sim.runFor(100);
      return `${rename.state} ${snapshot()}`;
    });
    expect(found).toEqual(['pending a=old', 'pending b=old']);
  });

  test('can be set for each call in turn, before or after its effect', async () => {
    const replace = async (storage) => {
      await write(storage, 'next', 'N');
      await storage.rename('next', 'a');
    };
    const crashingAt = (call, moment) =>
      outcomes(async (sim) => {
        const { host, disk, storage, snapshot } = await setUp(sim);
        const trap = disk.crashAtCall(call, moment);
        const work = watch(replace(storage));
        await sim.runFor(100);
        expect([trap.closed, host.isUp]).toEqual([
          work.state === 'pending',
          work.state === 'resolved',
        ]);
        expect(disk.callCount).toBe(3 + Math.min(call, 4));
        return snapshot();
      }, 40);
    expect(await crashingAt(1, 'before')).toEqual(['a=old']);
    expect(await crashingAt(1, 'after')).toEqual(['a=old', 'a=old next=']);
    expect(await crashingAt(3, 'before')).toEqual([
      'a=old',
      'a=old next=',
      'a=old next=0',
      'a=old next=N',
    ]);
    expect(await crashingAt(3, 'after')).toEqual(['a=old next=N']);
    expect(await crashingAt(4, 'before')).toEqual(['a=old next=N']);
    expect(await crashingAt(4, 'after')).toEqual(['a=N']);
    expect(await crashingAt(5, 'before')).toEqual(['a=N']);
  });

  test('that was set can be cancelled, and cannot be set for a call that never comes', async () => {
    const { disk, storage, code } = await setUp();
    disk.crashAtCall(1).unsubscribe();
    expect(await code(storage.list())).toBe('ok');
    expect(() => disk.crashAtCall(0)).toThrow('counted from 1');
  });

  test('frees the lock and the open files, and the crashed process cannot use them again', async () => {
    const { sim, host, disk, storage, code } = await setUp();
    await sim.run(Promise.all([storage.lock(), storage.append('a')]));
    expect(await code(disk.open().lock())).toBe('STORAGE_LOCKED');
    host.kill();
    const next = disk.open();
    await sim.run(Promise.all([next.lock(), next.append('a')]));
    void storage.close();
    expect([await code(disk.open().lock()), await code(next.append('a'))]).toEqual([
      'STORAGE_LOCKED',
      'INVALID_ARGUMENT',
    ]);
  });
});

describe('a disk', () => {
  test('takes the time that its options say, times the slowdown', async () => {
    const { sim, disk, storage } = await setUp(undefined, {
      latencyMs: [2, 2],
      syncMs: [10, 10],
      bytesPerSecond: 100,
    });
    expect(sim.clock.elapsedMs).toBe(2 + (2 + 30) + 10);
    disk.slow(10);
    await sim.run(storage.read('a', 1, 1e9));
    expect(sim.clock.elapsedMs).toBe(44 + (2 + 20) * 10);
  });

  test('writes what fits, and has room again once a file is deleted', async () => {
    const { sim, disk, storage, code, snapshot } = await setUp(undefined, { capacityBytes: 8 });
    const file = await sim.run(storage.create('b'));
    disk.fill(2);
    expect([await code(file.append(ascii('12345'))), snapshot()]).toEqual([
      'STORAGE_FULL',
      'a=old b=12',
    ]);
    await sim.run(storage.truncate('a', 2));
    expect(await sim.run(storage.space())).toEqual({ capacityBytes: 8, freeBytes: 1 });
    disk.makeRoom();
    await sim.run(storage.delete('a'));
    expect([await code(file.append(ascii('345678'))), await code(file.append(ascii('9')))]).toEqual(
      ['ok', 'STORAGE_FULL'],
    );
  });

  test('fails the calls that it is told to, without their effect', async () => {
    const { disk, storage, code, snapshot } = await setUp();
    disk.fail();
    expect([await code(storage.delete('a')), await code(storage.list()), snapshot()]).toEqual([
      'IO_ERROR',
      'IO_ERROR',
      'a=old',
    ]);
    disk.repair();
    disk.fail({ method: 'size', file: /^a/g, times: 2 });
    disk.fail({ file: 'c' });
    const codes = [await code(storage.read('a', 0, 1))];
    for (const name of 'baaac') codes.push(await code(storage.size(name)));
    expect(codes).toEqual(['ok', 'NOT_FOUND', 'IO_ERROR', 'IO_ERROR', 'ok', 'IO_ERROR']);
  });

  test('releases a file whose close fails', async () => {
    const { sim, disk, storage, code } = await setUp();
    const file = await sim.run(storage.append('a'));
    disk.fail({ method: 'writer.close' });
    expect([await code(file.close()), await code(storage.delete('a'))]).toEqual(['IO_ERROR', 'ok']);
  });

  test('flips exactly one bit, permanently', async () => {
    const offsets = await outcomes(async (sim) => {
      const { host, disk } = await setUp(sim);
      const offset = disk.flipBit('a');
      host.crash();
      const read = await sim.run(disk.open().read('a', 0, 3));
      const flips = [...ascii('old')].map((byte, i) =>
        (byte ^ read[i]).toString(2).replaceAll('0', ''),
      );
      expect(flips).toEqual(['', '', ''].with(offset, '1'));
      expect(() => disk.flipBit('a', 3)).toThrow('offset 3 is out of range');
      return offset;
    }, 20);
    expect(offsets).toEqual([0, 1, 2]);
  });

  test('lists in no fixed order', async () => {
    const orders = await outcomes(async (sim) => {
      const { storage } = await setUp(sim);
      return (await sim.run(storage.create('b').then(() => storage.list()))).join('');
    }, 10);
    expect(orders).toEqual(['ab', 'ba']);
  });

  test('refuses what the port forbids its callers', async () => {
    const { sim, storage, code } = await setUp();
    const file = await sim.run(storage.create('b'));
    for (const misuse of [
      () => storage.append('b'),
      () => storage.delete('b'),
      () => storage.truncate('b', 0),
      () => storage.rename('b', 'c'),
      () => storage.rename('a', 'b'),
      () => storage.read('a', -1, 1),
      () => Promise.all([file.append(ascii('x')), file.sync()]),
    ]) {
      expect(await code(misuse), String(misuse)).toBe('INVALID_ARGUMENT');
    }
  });
});
