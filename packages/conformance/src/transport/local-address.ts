/* Only a transport understands its addresses, but most name a port or a socket file in plain sight. */
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:net';
import type { Address } from '@howdah/contracts';

/** A TCP port on loopback, or the path of a Unix socket. */
export type Place = { readonly host: string; readonly port: number } | { readonly path: string };

/** Where a listener is, and how to write another place of that kind in its address. */
export interface LocalAddress {
  readonly place: Place;
  withPlace(other: Place): Address;
}

/** Finds the place in the address of a listener that is open now. It connects to nothing. */
export async function locate(address: Address): Promise<LocalAddress | undefined> {
  const found = (place: Place, start: number, text: string): LocalAddress => ({
    place,
    withPlace: (other) =>
      address.slice(0, start) +
      ('path' in other ? other.path : other.port) +
      address.slice(start + text.length),
  });

  // Such as `/tmp/a.sock`, `unix:///tmp/a.sock`, `ws+unix:/tmp/a.sock:/path`, or Linux's `\0name`.
  for (const { 0: path, index } of address.matchAll(/^\0.+|\/(?!\/)[^:?#|;,"]+/g)) {
    if (path.startsWith('\0') || isSocket(path)) return found({ path }, index, path);
  }
  // Such as `127.0.0.1:80`, `ws://localhost:80/a`, `[::1]:80`, `/ip4/127.0.0.1/tcp/80` or `{"port":80}`.
  const named = /\b127(?:\.\d+){3}\b|::1\b/.exec(address);
  for (const { 0: digits, index } of address.matchAll(/(?<![\da-z])\d{4,5}(?![\da-z])/gi)) {
    for (const host of named ?? ['127.0.0.1', '::1']) {
      const place = { host, port: Number(digits) };
      if ((await stateOf(place)) === 'in use') return found(place, index, digits);
    }
  }
  return undefined;
}

/** Whether something listens at a TCP port. It finds that out by trying to listen there itself. */
export async function stateOf(place: Place): Promise<'free' | 'in use' | 'unavailable'> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(place), 'listening');
    return 'free';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'in use' : 'unavailable';
  } finally {
    server.close();
  }
}

function isSocket(path: string): boolean {
  try {
    return statSync(path).isSocket();
  } catch {
    return false;
  }
}
