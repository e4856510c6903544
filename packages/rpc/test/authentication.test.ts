import { createSecret, credentialsFor } from '@howdah/rpc';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { STREAM_WINDOW } from '../src/channel.js';
import { DEFAULT_TIMEOUT_MS } from '../src/client.js';
import { proveToServer, RPC_VERSION } from '../src/handshake.js';
import { pack, unpack } from '../src/packing.js';
import { toFrames } from '../src/wire.js';
import { ADDRESS, Demo, forever, setUp, tap, upTo } from './support.js';

const refusals = (sim) =>
  sim.events.flatMap((event) => (event.type === 'rpc.refused' ? event.reason : []));
const connect = (sim) => sim.host('stranger').environment().transport.connect(ADDRESS);
const impostor = (sim, accept) =>
  sim.run(sim.host('impostor').environment().transport.listen(accept));

async function readToEnd(connection) {
  const frames = [];
  for (let frame; (frame = await connection.receive());) frames.push(frame);
  return frames;
}

describe('the proof', () => {
  test.each([
    ["another cluster's secret", ({ sim }) => credentialsFor(createSecret('owner', sim.random))],
    [
      "another user's key",
      ({ secret }) => ({ ...credentialsFor(secret, 'student'), user: 'owner' }),
    ],
    [
      'the key of a name that encodes alike',
      ({ secret }) => ({ ...credentialsFor(secret, 'a\ufffd'), user: 'a\ud800' }),
    ],
    ['an empty key', () => ({ user: 'owner', key: new Uint8Array(0) })],
  ])('fails for a caller with %s', async (_, credentials) => {
    let runs = 0;
    const setup = await setUp({ echo: () => ++runs });
    const stub = setup.clientWith(credentials(setup)).stub(Demo, ADDRESS);
    expect((await setup.failure(stub.echo(1))).code).toBe('UNAUTHENTICATED');
    expect(runs).toBe(0);
    expect(refusals(setup.sim)).toHaveLength(1);
  });

  test.each([
    ['makes one up', () => new Uint8Array(32)],
    ['sends an empty one', () => new Uint8Array(0)],
    ["hands back the caller's", (callers) => callers],
  ])('fails for a server that %s, and the request is never sent', async (_, forge) => {
    const { sim, client, failure } = await setUp();
    let afterwards;
    const { address } = await impostor(sim, async (connection) => {
      await connection.receive();
      await connection.send(pack({ value: new Uint8Array(16) }));
      await connection.send(pack({ value: forge(unpack(await connection.receive()).value) }));
      afterwards = await readToEnd(connection);
    });
    expect((await failure(client.stub(Demo, address).echo('private'))).message).toMatch(
      /not a daemon of this cluster/,
    );
    await sim.runFor(10);
    expect(afterwards).toEqual([]);
  });

  test.each([
    ['as it is', (hello) => hello, /must be called at the address/],
    ['with the address rewritten', (hello) => ({ ...hello, address: ADDRESS }), /does not hold/],
  ])('made for one address is refused at another, when relayed %s', async (_, rewrite, reason) => {
    const { sim, client, failure } = await setUp();
    const { address } = await impostor(sim, async (caller) => {
      const server = await connect(sim);
      const relay = async (from, to) => {
        for (let frame; (frame = await from.receive());) await to.send(frame);
      };
      await server.send(pack(rewrite(unpack(await caller.receive()))));
      await Promise.allSettled([relay(caller, server), relay(server, caller)]);
    });
    expect((await failure(client.stub(Demo, address).echo(1))).code).toBe('UNAUTHENTICATED');
    expect(refusals(sim)).toEqual([expect.stringMatching(reason)]);
  });

  test('cannot be replayed', async () => {
    let runs = 0;
    const { sim, stub } = await setUp({ echo: () => ++runs });
    const recording = [];
    const recorder = sim.network.deliveries$.subscribe(
      ({ to, frame }) => to === 'server' && recording.push(frame),
    );
    await sim.run(stub.echo(1));
    recorder.unsubscribe();
    await sim.run(async () => {
      const connection = await connect(sim);
      for (const frame of recording) await connection.send(frame);
      await readToEnd(connection);
    });
    expect(runs).toBe(1);
    expect(refusals(sim)).toEqual([expect.stringMatching(/does not hold/)]);
  });

  test('puts no part of a key in any frame', async () => {
    const { sim, stub, secret } = await setUp();
    const frames = tap(sim);
    await sim.run(stub.whoAmI({}));
    const traffic = Buffer.concat(frames);
    expect(traffic.includes('student')).toBe(true);
    for (const { key } of [secret, credentialsFor(secret, 'student')]) {
      for (const start of upTo(key.length - 5)) {
        expect(traffic.includes(Buffer.from(key.subarray(start, start + 6)))).toBe(false);
      }
    }
  });

  test('of the owner alone opens an owner-only service', async () => {
    const { sim, stub, secret, clientWith, failure } = await setUp({}, { ownerOnly: true });
    expect((await failure(stub.whoAmI({}))).code).toBe('PERMISSION_DENIED');
    expect((await failure(async () => (await stub.pipe({})).receive())).code).toBe(
      'PERMISSION_DENIED',
    );
    expect(await sim.run(clientWith(credentialsFor(secret)).stub(Demo, ADDRESS).whoAmI({}))).toBe(
      'owner',
    );
  });
});

describe('an unauthenticated caller', () => {
  const sendAndListen = (sim, frame) =>
    sim.run(async () => {
      const connection = await connect(sim);
      await connection.send(frame);
      return readToEnd(connection);
    }, 100);

  test('who sends garbage is dropped at once, and others are still served', async () => {
    const { sim, stub } = await setUp();
    const garbage = fc.oneof(
      fc.uint8Array({ maxLength: 2000, size: 'max' }),
      fc.uint8Array(),
      fc.json().map(pack),
    );
    await fc.assert(
      fc.asyncProperty(garbage, async (frame) => {
        expect(await sendAndListen(sim, frame)).toEqual([]);
      }),
    );
    expect(await sim.run(stub.echo(1))).toBe(1);
    expect([sim.clock.pendingTimers, sim.network.connections('server')]).toEqual([0, 1]);
  });

  test('with another version is told so', async () => {
    const { sim } = await setUp();
    const hello = {
      version: RPC_VERSION + 1,
      user: 'owner',
      address: ADDRESS,
      challenge: new Uint8Array(16),
    };
    expect((await sendAndListen(sim, pack(hello))).map(unpack)).toEqual([
      { refusal: expect.stringMatching(/different versions/) },
    ]);
  });

  test('who stalls holds up nobody, and is dropped in the end', async () => {
    const { sim, stub } = await setUp();
    const connections = await sim.run(Promise.all(upTo(20).map(() => connect(sim))));
    await connections[0].send(
      pack({
        version: RPC_VERSION,
        user: 'owner',
        address: ADDRESS,
        challenge: new Uint8Array(16),
      }),
    );
    expect(await sim.run(stub.echo(1), 100)).toBe(1);
    await sim.runFor(DEFAULT_TIMEOUT_MS + 10);
    expect(refusals(sim)).toHaveLength(20);
    expect([sim.clock.pendingTimers, sim.network.connections('server')]).toEqual([0, 1]);
  });

  test('who stalls does not keep a server from closing', async () => {
    const { sim, server } = await setUp();
    const connection = await sim.run(connect(sim));
    await sim.run(Promise.all([server.close(), readToEnd(connection)]), 100);
    expect(sim.clock.pendingTimers).toBe(0);
    expect(refusals(sim)).toEqual([]);
  });
});

describe('an authenticated caller that breaks the rules', () => {
  async function setUpRaw(handlers = {}) {
    const setup = await setUp(handlers);
    const { sim, secret } = setup;
    const connection = await sim.run(connect(sim));
    await sim.run(
      proveToServer(connection, ADDRESS, credentialsFor(secret, 'student'), sim.random),
    );
    return { ...setup, connection };
  }
  const open = (id, method) => toFrames({ kind: 'open', id, method, body: {} })[0];

  test.each([
    ['garbage', [Uint8Array.of(0xc1)]],
    ['an unknown kind of message', [pack({ kind: 'shout', id: 0, bulk: [] })]],
    ['the same id twice', [open(0, 'Demo.work'), open(0, 'Demo.work')]],
    [
      'an array to stand as a prototype',
      [
        pack({ kind: 'open', id: 0, method: 'Demo.work', body: {}, bulk: ['__proto__'] }),
        new Uint8Array(1),
      ],
    ],
  ])('by sending %s loses its own connection only', async (_, frames) => {
    const { sim, stub, connection } = await setUpRaw();
    for (const frame of frames) await connection.send(frame);
    expect(await sim.run(readToEnd(connection), 100)).toEqual([]);
    expect(await sim.run(stub.echo(1))).toBe(1);
  });

  test('by sending without credit loses the stream', async () => {
    const { sim, connection } = await setUpRaw({ pipe: forever });
    await connection.send(open(0, 'Demo.pipe'));
    for (const number of upTo(STREAM_WINDOW + 1)) {
      await connection.send(toFrames({ kind: 'item', id: 0, body: { number } })[0]);
    }
    expect(unpack(await sim.run(connection.receive()))).toMatchObject({
      kind: 'fail',
      code: 'PROTOCOL_ERROR',
    });
  });

  test('by reading no answers is made to wait, so that they do not pile up', async () => {
    const data = new Uint8Array(4000);
    let answers = 0;
    const { sim, connection } = await setUpRaw({ work: () => (answers++, { data }) });
    for (const id of upTo(3000)) void connection.send(open(id, 'Demo.work'));
    await sim.runFor(1000);
    expect(answers).toBeLessThan(1500);
    await sim.run(async () => {
      for (let read = 0; read < 3000; read++) await connection.receive();
    });
    expect(answers).toBe(3000);
  });
});
