import type { Socket } from 'node:net';
import { HowdahError, type Connection, type Transport, type TransportOptions } from 'howdah';

async function notWritten(method: string): Promise<never> {
  throw new HowdahError('UNSUPPORTED', `${method} is not written yet.`);
}

export default function framedTcp(_options: TransportOptions = {}): Transport {
  return {
    reach: 'network',
    // Step 1: both wrap their sockets with connectionOf.
    listen: (_accept, _address = '127.0.0.1:0') => notWritten('listen'),
    connect: (_address) => notWritten('connect'),
  };
}

/** One end of a connection, over a connected socket. */
export function connectionOf(socket: Socket): Connection {
  return {
    // Steps 2 to 4
    send: (_frame) => notWritten('send'),
    receive: () => notWritten('receive'),
    // Step 5: this loses frames.
    close: () => void socket.destroy(),
  };
}
