import { setImmediate } from 'node:timers/promises';
import { HdfsClient } from '@howdah/hdfs-core';
import { asAnyHdfs } from './changes.js';
import { copyStream, storeFile, type WriteOptions } from './staging.js';
import { entryAt, type Place } from './volume.js';

/** How long Ctrl-C waits for a close that is under way. */
const CLOSE_GRACE_MS = 5000;

/** Adds all of `chunks` to the end of a file in HDFS, or none. A missing file is made. */
export async function appendToFile(
  chunks: AsyncIterable<Uint8Array>,
  target: Place,
  options: WriteOptions,
): Promise<void> {
  const hdfs = asAnyHdfs(target);
  if (!(await entryAt(target))) return storeFile(chunks, target, options);
  const writer = await (hdfs instanceof HdfsClient
    ? hdfs.appendAtomically(target.path)
    : hdfs.append(target.path));

  // A close cannot be undone, so it may finish. Otherwise a successful append could be reported as failed.
  const { signal } = options;
  const stop = new AbortController();
  let isClosing = false;
  function onAbort(): void {
    if (isClosing) setTimeout(() => stop.abort(signal.reason), CLOSE_GRACE_MS).unref();
    else stop.abort(signal.reason);
  }
  async function* untilClose(): AsyncGenerator<Uint8Array> {
    yield* chunks;
    // Ctrl-C also kills whatever feeds a pipe, and the pipe's end may be seen a turn before the signal.
    await setImmediate();
    await setImmediate();
    signal.throwIfAborted();
    isClosing = true;
  }
  if (signal.aborted) onAbort();
  signal.addEventListener('abort', onAbort);
  try {
    await copyStream(untilClose(), writer, { ...options, signal: stop.signal });
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}
