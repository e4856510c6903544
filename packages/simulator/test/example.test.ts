import {
  bytes,
  call,
  createSecret,
  credentialsFor,
  defineProtocol,
  implement,
  returns,
  RpcClient,
  serve,
} from '@howdah/rpc';
import { Simulation } from '@howdah/simulator';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';

test('the example in the entry file does what its comments say', async () => {
  const Diary = defineProtocol('Diary', { write: call(z.object({ entry: bytes }), returns()) });
  const entry = new TextEncoder().encode('Dear diary');

  const sim = new Simulation(42);
  const secret = createSecret('owner', sim.random);
  const node1 = sim.host('node1');
  const disk = node1.disk('data');

  async function start() {
    const storage = disk.open();
    await storage.lock();
    const isNew = (await storage.list()).length === 0;
    const file = await (isNew ? storage.create('diary') : storage.append('diary'));
    await serve(node1.environment(), { secret, name: 'diary', address: 'node1:8020' }, [
      implement(Diary, { write: ({ entry }) => file.append(entry).then(() => file.sync()) }),
    ]);
  }

  const client = new RpcClient(sim.host('laptop').environment(), credentialsFor(secret));
  const diary = client.stub(Diary, 'node1:8020');
  const write = () =>
    sim.run(diary.write({ entry })).then(
      () => 'written',
      (error) => error.code,
    );

  await sim.run(start());
  expect(await write()).toBe('written');

  disk.crashAtCall(2, 'before');
  expect(await write()).toBe('CONNECTION_LOST');
  expect(disk.contents('diary').subarray(0, entry.length)).toEqual(entry);
  await sim.run(start());

  sim.network.partition('node1');
  expect(await write()).toBe('DEADLINE_EXCEEDED');
  sim.network.heal();

  sim.network.afterFrames(1, { to: 'node1' }, () => sim.network.cut('laptop', 'node1'));
  expect(await write()).toBe('CONNECTION_LOST');

  disk.fill();
  expect(await write()).toBe('STORAGE_FULL');
  disk.makeRoom();

  disk.fail({ method: 'writer.sync', times: 1 });
  expect(await write()).toBe('IO_ERROR');

  disk.flipBit('diary');
  sim.clock.schedule(() => node1.losePower(), 5000);
  await sim.runUntil(() => !node1.isUp);
  expect(
    sim.events.flatMap((event) => (event.type === 'fault.injected' ? event.fault : [])),
  ).toEqual(['crash', 'partition', 'cut', 'disk-full', 'disk-error', 'bit-flip', 'power-loss']);
});
