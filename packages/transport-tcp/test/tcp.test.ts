import { once } from 'node:events';
import { createConnection, createServer, Socket } from 'node:net';
import { tcp } from '@howdah/transport-tcp';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startScript } from '../../../test/support/script.js';
import { formatAddress, parseAddress } from '../src/address.js';

afterEach(() => vi.restoreAllMocks());

/** A listener, and the first connection that it accepts. */
async function listen(transport = tcp(), address = undefined) {
  let accept;
  const accepted = new Promise((resolve) => (accept = resolve));
  const listener = await transport.listen(accept, address);
  onTestFinished(() => listener.close());
  return { listener, accepted, port: parseAddress(listener.address).port };
}

/** A bare socket, and the connection that it makes. */
async function rawPeer() {
  const { accepted, port } = await listen();
  const socket = createConnection(port, '127.0.0.1').on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  return { socket, far: await accepted };
}

/** The address of a peer that neither reads nor hangs up. */
async function peerThatNeverReads() {
  const sockets = [];
  const server = createServer({ pauseOnConnect: true }, (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void [server.close(), sockets.map((socket) => socket.destroy())]);
  return `127.0.0.1:${server.address().port}`;
}

describe('addresses', () => {
  test.each([undefined, '127.0.0.1:0'])(
    'listening at %s takes a free loopback port',
    async (at) => {
      expect((await listen(tcp(), at)).listener.address).toMatch(/^127\.0\.0\.1:[1-9]\d*$/);
    },
  );

  test('the advertised host is in the address, and can be listened at again, but is never bound', async () => {
    const transport = tcp({ bindHost: '127.0.0.1', advertisedHost: 'node1.invalid' });
    const { listener, port } = await listen(transport);
    expect(listener.address).toBe(`node1.invalid:${port}`);
    await listener.close();

    const again = await listen(transport, listener.address);
    expect(again.listener.address).toBe(listener.address);
    const near = await transport.connect(`127.0.0.1:${port}`);
    await near.send(Uint8Array.of(1));
    expect(await (await again.accepted).receive()).toEqual(Uint8Array.of(1));
  });

  test('an IPv6 host goes in brackets', () => {
    expect(formatAddress('::1', 8020)).toBe('[::1]:8020');
    expect(parseAddress('[::1]:8020')).toEqual({ host: '::1', port: 8020 });
  });

  test.each(['', '8020', ':8020', 'host', 'host:65536', 'host:-1', 'hdfs://host:1', '::1:80'])(
    '"%s" is refused',
    (address) => expect(() => parseAddress(address)).toThrow(`"${address}" is not a TCP address`),
  );

  test('an empty bind host is refused', () => {
    expect(() => tcp({ bindHost: '' })).toThrow('bindHost is empty');
  });
});

describe('sending', () => {
  test("one turn's frames leave in one write, uncopied, before the event loop moves on", async () => {
    const near = await tcp().connect((await listen()).listener.address);
    const writev = vi.spyOn(Socket.prototype, '_writev');
    const packet = new Uint8Array(64 * 1024);
    await near.send(Uint8Array.of(1));
    await near.send(packet);
    await new Promise((resolve) => process.nextTick(resolve));

    expect(writev).toHaveBeenCalledOnce();
    const chunks = writev.mock.calls[0][0].map((entry) => entry.chunk ?? entry);
    expect(chunks.map(({ length }) => length)).toEqual([4, 1, 4, packet.length]);
    expect(chunks[3].buffer).toBe(packet.buffer);
  });
});

describe('a peer that breaks the framing', () => {
  test('garbage ends the connection', async () => {
    const { socket, far } = await rawPeer();
    socket.write('GET / HTTP/1.1\r\n\r\n');
    expect(await far.receive()).toBeUndefined();
    await once(socket.resume(), 'close');
  });

  test('a length past maxBytes ends the connection, without a wait for the bytes', async () => {
    const { socket, far } = await rawPeer();
    socket.write(Uint8Array.of(0, 0, 4, 1));
    expect(await far.receive(1024)).toBeUndefined();
    await expect(far.send(Uint8Array.of(1))).rejects.toMatchObject({ code: 'CONNECTION_LOST' });
  });

  test('half a frame is never delivered', async () => {
    const { socket, far } = await rawPeer();
    socket.end(Uint8Array.of(0, 0, 0, 1, 7, 0, 0, 0, 2, 8));
    expect(await far.receive()).toEqual(Uint8Array.of(7));
    expect(await far.receive()).toBeUndefined();
  });

  test('a reset ends the connection, and fails a sender that waits', async () => {
    const { socket, far } = await rawPeer();
    const sends = [1, 2, 3, 4].map(() => far.send(new Uint8Array(16 * 2 ** 20)));
    const results = Promise.allSettled(sends);
    socket.resetAndDestroy();
    expect(await far.receive()).toBeUndefined();
    expect((await results).at(-1)).toMatchObject({ reason: { code: 'CONNECTION_LOST' } });
  });
});

describe('another process', () => {
  const prelude = `import { tcp } from '@howdah/transport-tcp';`;

  test('delivers its last frames before it exits', async () => {
    const { listener, accepted } = await listen();
    const { exited } = startScript(`${prelude}
      const near = await tcp().connect('${listener.address}');
      for (let i = 0; i < 100; i++) await near.send(new Uint8Array(100_000).fill(i));
      near.close();`);
    const far = await accepted;
    const lastBytes = [];
    for (let frame; (frame = await far.receive());) lastBytes.push(frame[99_999]);
    expect(lastBytes).toEqual([...Array(100).keys()]);
    expect(await exited).toBe(0);
  });

  test('exits once its listener is closed, though a caller never hangs up', async () => {
    const { exited, nextLine } = startScript(`${prelude}
      const listener = await tcp({ lingerMs: 3_600_000 }).listen(() => listener.close());
      console.log(listener.address);`);
    const socket = createConnection({ ...parseAddress(await nextLine()), allowHalfOpen: true });
    onTestFinished(() => void socket.destroy());
    expect(await exited).toBe(0);
  });

  test('exits after closing on a peer that never reads', async () => {
    const { exited } = startScript(`${prelude}
      const near = await tcp({ lingerMs: 1 }).connect('${await peerThatNeverReads()}');
      const frame = new Uint8Array(16 * 2 ** 20);
      for (let i = 0; i < 4; i++) near.send(frame).catch(() => undefined);
      near.close();`);
    expect(await exited).toBe(0);
  });
});

test.each([['café'], [42], [[1, 2]], [new ArrayBuffer(2)], [Uint16Array.of(300)], [undefined]])(
  'sending %o is refused, and the connection still works',
  async (value) => {
    const { listener, accepted } = await listen();
    const near = await tcp().connect(listener.address);
    await expect(near.send(value)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining('new TextEncoder().encode'),
    });
    await near.send(Uint8Array.of(7));
    expect(await (await accepted).receive()).toEqual(Uint8Array.of(7));
    near.close();
  },
);
