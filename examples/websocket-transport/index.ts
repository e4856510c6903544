import { once } from 'node:events';
import { isIPv6, type AddressInfo } from 'node:net';
import {
  HowdahError,
  MAX_FRAME_BYTES,
  type Connection,
  type Transport,
  type TransportOptions,
} from '@howdah/contracts';
import { WebSocket, WebSocketServer } from 'ws';

/** How much may wait unread before the socket stops reading, which in turn stops the sender. */
const INBOX_BYTES = 1024 * 1024;
/** So that a flood of empty frames fills the inbox too. */
const FRAME_COST_BYTES = 64;
const LINGER_MS = 5000;
const options = { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false };

/** An address that a user has configured has no scheme. */
const urlOf = (address: string): URL =>
  new URL(address.includes('//') ? address : `ws://${address}`);

/** A transport in which each frame is one binary WebSocket message. */
export default function webSocketTransport(hosts: TransportOptions = {}): Transport {
  const { bindHost = '127.0.0.1', advertisedHost = bindHost } = hosts;
  const host = isIPv6(advertisedHost) ? `[${advertisedHost}]` : advertisedHost;
  return {
    reach: 'network',

    async listen(accept, address) {
      const port = Number(address?.split(':').at(-1) ?? 0);
      const server = new WebSocketServer({ ...options, host: bindHost, port });
      const connections = new Set<Connection>();
      server.on('connection', (socket) => {
        const connection = toConnection(socket);
        connections.add(connection);
        socket.on('close', () => connections.delete(connection));
        accept(connection);
      });
      await once(server, 'listening').catch((cause: NodeJS.ErrnoException) => {
        const code = cause.code === 'EADDRINUSE' ? 'ADDRESS_IN_USE' : 'IO_ERROR';
        throw new HowdahError(code, `Cannot listen at ${address ?? host}: ${cause.message}`);
      });
      return {
        address: address ?? `ws://${host}:${(server.address() as AddressInfo).port}`,
        async close() {
          for (const connection of connections) connection.close();
          server.close();
        },
      };
    },

    async connect(address) {
      const socket = new WebSocket(urlOf(address), options);
      // Before it opens, or a frame that comes at once would find nobody listening.
      const connection = toConnection(socket);
      await once(socket, 'open').catch((cause: Error) => {
        throw new HowdahError('CONNECTION_REFUSED', `Cannot reach ${address}: ${cause.message}`);
      });
      return connection;
    },
  };
}

function toConnection(socket: WebSocket): Connection {
  const inbox: Uint8Array[] = [];
  const waitingSends = new Set<() => void>();
  let inboxBytes = 0;
  let hasEnded = false;
  let wakeReader = (): void => undefined;

  function end(): void {
    hasEnded = true;
    wakeReader();
    for (const fail of waitingSends) fail();
  }

  socket.on('message', (frame: Buffer) => {
    if (hasEnded) return;
    inbox.push(frame);
    inboxBytes += frame.length + FRAME_COST_BYTES;
    if (inboxBytes > INBOX_BYTES) socket.pause();
    wakeReader();
  });
  socket.on('close', end).on('error', end);

  return {
    send: (frame) =>
      new Promise((resolve, reject) => {
        if (frame.length > MAX_FRAME_BYTES)
          throw new HowdahError('FRAME_TOO_LARGE', 'The frame is too large.');
        const fail = (): void =>
          reject(new HowdahError('CONNECTION_LOST', 'The WebSocket is closed.'));
        if (hasEnded) return fail();
        waitingSends.add(fail);
        // The callback comes once the system has taken the frame, so a slow reader delays it.
        socket.send(frame, (error) => {
          waitingSends.delete(fail);
          if (error) fail();
          else resolve();
        });
      }),

    async receive() {
      while (inbox.length === 0 && !hasEnded)
        await new Promise<void>((wake) => (wakeReader = wake));
      const frame = inbox.shift();
      if (frame) inboxBytes -= frame.length + FRAME_COST_BYTES;
      if (inboxBytes <= INBOX_BYTES) socket.resume();
      return frame;
    },

    close() {
      inbox.length = 0;
      end();
      // The other end's close frame comes after whatever it was still sending.
      socket.resume();
      socket.close();
      setTimeout(() => socket.terminate(), LINGER_MS).unref();
    },
  };
}
