/*
 * Many scripts write each line as they print it: Python with PYTHONUNBUFFERED, Node, a shell loop. To
 * wake up for every line costs more than the script's own work. So while the chunks are small, the
 * reader waits a little, and the lines gather in the pipe. Output that comes in blocks never waits.
 * Without this, word count with unbuffered Python takes a quarter more CPU time.
 */
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

const SMALL_CHUNK_BYTES = 1024;
/** So many in a row make it wait. A script that prints only a few lines is not held up. */
const SMALL_CHUNKS = 4;
/** Half of what a pipe holds, so that the script need not wait too. */
const WANTED_BYTES = 32 * 1024;
const MAX_WAIT_MS = 8;

/** Calls `create`, whose streams then read only when asked. Node's own would go on reading during a wait. */
export function withoutReadAhead<T>(create: () => T): T {
  const usual = getDefaultHighWaterMark(false);
  // It is the only way to set this for the streams of a child process.
  setDefaultHighWaterMark(false, 1);
  try {
    return create();
  } finally {
    setDefaultHighWaterMark(false, usual);
  }
}

/** The same bytes as `output`, which comes in fewer chunks for being read this way. */
export async function* inBulk(
  output: AsyncIterable<Uint8Array>,
  wait: (ms: number) => Promise<void> = sleep,
): AsyncGenerator<Uint8Array, void> {
  let smallChunks = 0;
  let waitMs = 1;
  let bytesSinceWait = 0;
  for await (const chunk of output) {
    yield chunk;
    bytesSinceWait += chunk.length;
    smallChunks = chunk.length < SMALL_CHUNK_BYTES ? smallChunks + 1 : 0;
    if (smallChunks < SMALL_CHUNKS) continue;
    waitMs = Math.min(MAX_WAIT_MS, Math.max(1, (waitMs * WANTED_BYTES) / bytesSinceWait));
    smallChunks = bytesSinceWait = 0;
    await wait(waitMs);
  }
}
