// The least time for a replicated write in Node, with no checksums and no protocol. A file goes down a
// chain of three processes over loopback TCP, and each writes and syncs a copy.
//
//   node relay.js FILE FOLDER      prints the seconds from the first byte to the last sync
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';

const LOOPBACK = '127.0.0.1';
const BUFFERS = { highWaterMark: 2 ** 20 };

/** A hop closes its connection once it, and every hop after it, has synced. */
async function forward(bytes, port) {
  const socket = connect(port, LOOPBACK);
  bytes.pipe(socket);
  await once(socket.resume(), 'end');
}

async function hop(copyPath, nextPort) {
  process.on('disconnect', () => process.exit());
  const server = createServer({ allowHalfOpen: true }).listen(0, LOOPBACK);
  await once(server, 'listening');
  process.send(server.address().port);
  const [socket] = await once(server, 'connection');
  const copy = createWriteStream(copyPath, { ...BUFFERS, flush: true });
  await Promise.all([finished(socket.pipe(copy)), nextPort > 0 && forward(socket, nextPort)]);
  socket.end();
}

async function timeChain(file, folder) {
  let port = 0;
  for (const name of ['third', 'second', 'first']) {
    const child = fork(process.argv[1], [join(folder, name), String(port)]);
    [port] = await once(child, 'message');
  }
  const startMs = performance.now();
  await forward(createReadStream(file, BUFFERS), port);
  process.stdout.write(`${(performance.now() - startMs) / 1000}\n`, () => process.exit());
}

const [first, second] = process.argv.slice(2);
await (process.send ? hop(first, Number(second)) : timeChain(first, second));
