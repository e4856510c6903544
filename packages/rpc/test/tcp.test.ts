import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createSecret, credentialsFor, RpcClient, serve } from '@howdah/rpc';
import tcp from '@howdah/transport-tcp';
import { asyncScheduler } from 'rxjs';
import { expect, onTestFinished, test } from 'vitest';
import { STREAM_WINDOW } from '../src/channel.js';
import { collect, Demo, demo, forever, upTo } from './support.js';

async function setUp(handlers = {}) {
  const random = { next: Math.random, bytes: randomBytes };
  const environment = async () => ({
    transport: await tcp(),
    clock: asyncScheduler,
    random,
    events: () => undefined,
  });
  const secret = createSecret('owner', random);
  const start = async (address?) => {
    const server = await serve(await environment(), { secret, name: 'demo', address }, [
      demo(handlers),
    ]);
    onTestFinished(() => server.close());
    return server;
  };
  const server = await start();
  const stubWith = async (credentials) => {
    const client = new RpcClient(await environment(), credentials);
    onTestFinished(() => client.close());
    return client.stub(Demo, server.address);
  };
  return { server, start, stubWith, stub: await stubWith(credentialsFor(secret, 'student')) };
}

test('calls and their errors cross a real socket, for those who hold the secret', async () => {
  const { stub, stubWith } = await setUp();
  expect(await stub.whoAmI({})).toBe('student');
  expect(await stub.echo({ id: 2n ** 63n - 1n })).toEqual({ id: 2n ** 63n - 1n });
  await expect(stub.add({ a: 1 })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  const outsider = await stubWith({ user: 'owner', key: randomBytes(32) });
  await expect(outsider.whoAmI({})).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
});

test('several streams carry more than the socket buffers hold, both ways at once', async () => {
  const { stub } = await setUp();
  const pool = randomBytes(70_000);
  const digest = (packets) =>
    packets.reduce((hash, { data }) => hash.update(data), createHash('sha1')).digest('hex');
  const echo = async (stream) => {
    const packets = upTo(100).map((number) => ({
      number,
      data: pool.subarray(stream * 100 + number),
    }));
    const channel = await stub.pipe({});
    const sending = async () => {
      for (const packet of packets) await channel.send(packet);
      channel.end();
    };
    const [echoed] = await Promise.all([collect(channel.items()), sending()]);
    expect(digest(echoed)).toBe(digest(packets));
  };
  await Promise.all(upTo(4).map(echo));
});

test('a stream that nobody reads stops at its window, and calls go on', async () => {
  let sent = 0;
  const { stub } = await setUp({
    async pipe(_, channel) {
      for (; ; sent++) await channel.send({ number: sent, data: new Uint8Array(65_536) });
    },
  });
  await stub.pipe({});
  // An answer comes after all that the server queued before it.
  for (const n of upTo(3)) expect(await stub.echo(n)).toBe(n);
  expect(sent).toBe(STREAM_WINDOW);
});

test('a server that restarts at its address fails the calls under way and serves later ones', async () => {
  let arrive;
  const arrived = new Promise((resolve) => (arrive = resolve));
  const { stub, server, start } = await setUp({ work: () => (arrive(), forever()) });
  const outcome = stub.work({}).catch((error) => error.code);
  await arrived;
  await server.close();
  expect(await outcome).toBe('CONNECTION_LOST');
  await expect(stub.echo(1)).rejects.toMatchObject({ code: 'CONNECTION_REFUSED' });
  await start(server.address);
  expect(await stub.echo(2)).toBe(2);
});

test('a stray HTTP request is dropped, and an idle socket holds up nobody', async () => {
  const { stub, server } = await setUp();
  const port = Number(server.address.split(':').at(-1));
  const [idle, stray] = [connect(port, '127.0.0.1'), connect(port, '127.0.0.1')];
  for (const socket of [idle, stray]) {
    socket.on('error', () => undefined).resume();
    onTestFinished(() => void socket.destroy());
  }
  await once(idle, 'connect');
  stray.write('GET / HTTP/1.1\r\n\r\n');
  await new Promise((resolve) => stray.on('close', resolve));
  expect(await stub.echo(1)).toBe(1);
});
