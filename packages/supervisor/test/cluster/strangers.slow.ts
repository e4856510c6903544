import { once } from 'node:events';
import { createConnection } from 'node:net';
import { connectHdfs } from '@howdah/hdfs-core';
import { exampleFile } from '@howdah/jobs';
import {
  call,
  createSecret,
  credentialsFor,
  defineProtocol,
  RPC_VERSION,
  RpcClient,
} from '@howdah/rpc';
import { systemRandom } from '@howdah/system';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { pack } from '../../../rpc/src/packing.js';
import { cat, eventually, put, useCluster } from '../../../../test/support/cluster.js';

const cluster = useCluster('--nodes', '2');
let daemons;
let listeners;
let jobs = 0;
beforeAll(async () => {
  daemons = await cluster.daemons();
  listeners = daemons.filter(({ address }) => address);
  expect(listeners).toHaveLength(6);
});

/** A raw connection to one of this cluster's daemons, and all that the daemon says on it. */
async function dial({ address }) {
  const [host, port] = address.split(':');
  const socket = createConnection({ host, port: Number(port) }).on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  const heard = [];
  socket.on('data', (chunk) => heard.push(chunk));
  const closed = new Promise((resolve) => socket.on('close', () => resolve(Buffer.concat(heard))));
  await once(socket, 'connect');
  return { socket, closed };
}

function framed(bytes, length = bytes.length) {
  const header = Buffer.alloc(4);
  header.writeUInt32BE(length);
  return Buffer.concat([header, bytes]);
}

const hello = ({ address }, user) =>
  framed(pack({ version: RPC_VERSION, user, address, challenge: new Uint8Array(16) }));

/** The same processes still store files and run a job that needs every one of them. */
async function expectUnharmed() {
  const { hdfs, runJob } = await cluster.open();
  const [input, output] = [`/in${++jobs}`, `/out${jobs}`];
  for (const name of ['a', 'b', 'c']) await put(hdfs, `${input}/${name}`, 'word');
  await runJob({ job: exampleFile('wordcount'), input, output });
  expect(await cat(hdfs, `${output}/part-r-00000`)).toBe('word\t3\n');
  expect(await cluster.daemons()).toEqual(daemons);
  const harm = /^(datanode\.(dead|disconnected)|daemon\.failed|pipeline\.failed)$/;
  expect((await cluster.events()).filter(({ type }) => harm.test(type))).toEqual([]);
}

test("a caller with the owner's name but another secret is refused by every daemon", async () => {
  const { environment, user, hdfs } = await cluster.open();
  await put(hdfs, '/kept', 'kept');
  const credentials = credentialsFor(createSecret(user, systemRandom));
  const rpc = new RpcClient(environment, credentials);
  onTestFinished(() => rpc.close());
  const Any = defineProtocol('Any', { method: call() });
  for (const { address } of listeners) {
    await expect(rpc.stub(Any, address).method({})).rejects.toMatchObject({
      code: 'UNAUTHENTICATED',
    });
  }
  const stranger = connectHdfs(environment, { nameNode: daemons[0].address, credentials });
  onTestFinished(() => stranger.close());
  for (const attemptedAction of [() => cat(stranger, '/kept'), () => stranger.delete('/kept')]) {
    await expect(attemptedAction()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  }
  expect(await cat(hdfs, '/kept')).toBe('kept');
});

test('a caller who guesses the proof is refused and disconnected', async () => {
  const { user } = await cluster.open();
  for (const daemon of listeners) {
    for (const value of [new Uint8Array(0), new Uint8Array(32)]) {
      const { socket, closed } = await dial(daemon);
      socket.write(Buffer.concat([hello(daemon, user), framed(pack({ value }))]));
      expect(String(await closed)).toContain("does not hold this cluster's secret");
    }
  }
});

test('garbage on every port harms no daemon', async () => {
  const noise = fc.sample(fc.uint8Array({ maxLength: 2000, size: 'max' }), 30);
  for (const daemon of listeners) {
    const samples = [
      Buffer.from('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n'),
      Buffer.alloc(1 << 20),
      framed(Buffer.alloc(1 << 20), 2 ** 32 - 1),
      // An array that claims four billion bytes, and lists within lists.
      framed(Buffer.from('"$b4294967295"\n')),
      framed(Buffer.from(`${'['.repeat(511)}${']'.repeat(511)}\n`)),
      ...noise.flatMap((bytes) => [
        bytes,
        framed(bytes),
        Buffer.concat([hello(daemon, 'ann'), framed(bytes)]),
      ]),
    ];
    for (const [index, bytes] of samples.entries()) {
      const { socket, closed } = await dial(daemon);
      if (index % 4 === 3) socket.write(bytes, () => socket.resetAndDestroy());
      else socket.end(bytes);
      await closed;
    }
    await eventually(async () =>
      (await cluster.events(daemon.role, daemon.host)).some(({ reason }) =>
        reason?.includes("does not speak Howdah's RPC"),
      ),
    );
  }
  await expectUnharmed();
});

test('stalled connections on every port delay no other caller, and are dropped in the end', async () => {
  const stalled = [];
  for (const daemon of listeners) {
    const openings = ['', '\0\0', framed(Buffer.alloc(10), 1000), hello(daemon, 'ann')];
    for (let i = 0; i < 100; i++) {
      const connection = await dial(daemon);
      connection.socket.write(openings[i % openings.length]);
      stalled.push(connection);
    }
  }
  await expectUnharmed();
  await Promise.all(stalled.map(({ closed }) => closed));
  await expectUnharmed();
}, 240_000);

test('a stalled connection does not delay a stop', async () => {
  for (const daemon of listeners) await dial(daemon);
  const { code, stderr } = await cluster.howdah('cluster', 'stop');
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('killed')]);
});
