import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import {
  HowdahError,
  MAX_FRAME_BYTES,
  type Connection,
  type Transport,
  type TransportOptions,
} from 'howdah';

/** How long a closed connection has to deliver its last frames. */
const LINGER_MS = 5000;

function endpointOf(address: string): { host: string; port: number } {
  // An IPv6 host has colons of its own.
  const colon = address.lastIndexOf(':');
  return { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
}

export default function framedTcp(options: TransportOptions = {}): Transport {
  const { bindHost = '127.0.0.1', advertisedHost = bindHost } = options;
  return {
    reach: 'network',

    async listen(accept, address = `${advertisedHost}:0`) {
      const open = new Map<Socket, Connection>();
      const server = createServer({ noDelay: true }, (socket) => {
        open.set(socket, connectionOf(socket));
        socket.on('close', () => open.delete(socket));
        accept(open.get(socket)!);
      });
      await once(server.listen(endpointOf(address).port, bindHost), 'listening').catch((error) => {
        const code = error.code === 'EADDRINUSE' ? 'ADDRESS_IN_USE' : 'IO_ERROR';
        throw new HowdahError(code, `Cannot listen at ${address}: ${error.code}.`);
      });
      return {
        address: `${advertisedHost}:${(server.address() as AddressInfo).port}`,
        async close() {
          server.close();
          open.forEach((connection) => connection.close());
        },
      };
    },

    async connect(address) {
      const socket = connect({ ...endpointOf(address), noDelay: true });
      await once(socket, 'connect').catch(() => {
        throw new HowdahError('CONNECTION_REFUSED', `Nothing listens at ${address}.`);
      });
      return connectionOf(socket);
    },
  };
}

/** One end of a connection, over a connected socket. */
export function connectionOf(socket: Socket): Connection {
  let isClosed = false;
  // Any event wakes every waiting call, which then checks its own condition again.
  const waiting: (() => void)[] = [];
  const change = (): Promise<void> => new Promise((wake) => waiting.push(wake));
  const wakeAll = (): void => waiting.splice(0).forEach((wake) => wake());
  for (const event of ['readable', 'drain', 'end', 'error', 'close']) socket.on(event, wakeAll);
  const hasEnded = (): boolean => isClosed || socket.readableEnded || socket.destroyed;

  /** Unread bytes stay in the socket, so TCP's flow control makes the sender wait. */
  async function take(length: number): Promise<Buffer | undefined> {
    if (length === 0) return Buffer.alloc(0);
    for (; !hasEnded(); await change()) {
      const bytes: Buffer | null = socket.read(length);
      if (bytes) return bytes.length === length ? bytes : undefined;
    }
    return undefined;
  }

  function checkOpen(): void {
    if (hasEnded()) throw new HowdahError('CONNECTION_LOST', 'The connection has ended.');
  }

  function close(): void {
    if (isClosed) return;
    isClosed = true;
    wakeAll();
    // A listener for `readable` would keep the socket from flowing.
    socket.removeAllListeners('readable').end().resume();
    setTimeout(() => socket.destroy(), LINGER_MS).unref();
  }

  return {
    async send(frame) {
      if (frame.length > MAX_FRAME_BYTES) {
        throw new HowdahError('FRAME_TOO_LARGE', `A frame of ${frame.length} bytes is too large.`);
      }
      checkOpen();
      const length = Buffer.alloc(4);
      length.writeUInt32BE(frame.length);
      socket.write(Buffer.concat([length, frame]));
      for (; socket.writableNeedDrain; checkOpen()) await change();
    },

    async receive(maxBytes = MAX_FRAME_BYTES) {
      const length = (await take(4))?.readUInt32BE();
      const frame = length !== undefined && length <= maxBytes ? await take(length) : undefined;
      if (!frame) close();
      return frame;
    },

    close,
  };
}
