/*
 * What passes between a tracker and Spark's Python, on the tracker's stdin and stdout. A frame is a
 * reducer's number and a length, each of four bytes and big-endian, and then that many bytes.
 *
 *   in:   the request, a reduce's pieces of map output, an empty frame; then nothing until the end
 *   out:  a map's pieces, or in a job's last stage the ids of the attempts whose work it used
 */
import type { Writable } from 'node:stream';
import { ByteQueue } from '@howdah/io/framework';

/** In place of a reducer's number, for a frame that is not map output. */
export const CONTROL = -1;

const HEAD_BYTES = 8;

/** One message between a tracker and Spark's Python. */
export interface Frame {
  /** A reducer's number, or {@link CONTROL}. */
  readonly reducer: number;
  readonly data: Uint8Array;
}

/** The whole frames of a stream. */
export async function* readFrames(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Frame, void> {
  const queue = new ByteQueue();
  for await (const chunk of chunks) {
    queue.push(chunk);
    while (queue.length >= HEAD_BYTES) {
      const head = Buffer.from(queue.peek(HEAD_BYTES));
      const frameBytes = HEAD_BYTES + head.readUInt32BE(4);
      if (queue.length < frameBytes) break;
      yield { reducer: head.readInt32BE(0), data: queue.take(frameBytes).subarray(HEAD_BYTES) };
    }
  }
}

/** Writes a frame, and resolves once the stream has passed it on. */
export function writeFrame(stream: Writable, { reducer, data }: Frame): Promise<void> {
  const head = Buffer.alloc(HEAD_BYTES);
  head.writeInt32BE(reducer, 0);
  head.writeUInt32BE(data.length, 4);
  return new Promise((resolve, reject) => {
    stream.write(head);
    stream.write(data, (error) => (error ? reject(error) : resolve()));
  });
}
