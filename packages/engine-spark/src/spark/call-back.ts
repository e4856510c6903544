import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo, type Socket } from 'node:net';

/**
 * Waits on loopback for the driver's script to connect, since `spark-submit` gives it none of our pipes.
 * The port, and a password that the caller must send first, are written to a private `file`.
 */
export async function acceptDriverConnection(
  file: string,
  accept: (socket: Socket) => void,
): Promise<{ close(): void }> {
  const password = Buffer.from(randomBytes(32).toString('hex'));
  const callers = new Set<Socket>();
  const server = createServer((caller) => {
    callers.add(caller);
    // A socket that fails is closed too, so its error needs no handling.
    caller.on('error', () => undefined).on('close', () => callers.delete(caller));
    caller.on('readable', function check() {
      const given = caller.read(password.length) as Buffer | null;
      if (!given) return;
      caller.off('readable', check);
      if (given.length !== password.length || !timingSafeEqual(given, password)) {
        caller.destroy();
      } else {
        server.close();
        accept(caller);
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function close(): void {
    server.close();
    for (const caller of callers) caller.destroy();
  }
  const { port } = server.address() as AddressInfo;
  try {
    await writeFile(file, JSON.stringify({ port, password: String(password) }), { mode: 0o600 });
  } catch (error) {
    close();
    throw error;
  }
  return { close };
}
