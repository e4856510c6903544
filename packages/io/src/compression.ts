import { HowdahError } from '@howdah/contracts';
import {
  Z_BUF_ERROR,
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
} from 'pako';

/** A kind of compressed file, known by the end of its name. */
export interface CompressionCodec {
  /** Such as `.gz`. */
  readonly extension: string;
  /**
   * The bytes inside, in chunks of bounded size however well they were packed.
   * @throws `CORRUPT_DATA` if the file is damaged or cut short.
   */
  decompress(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Uint8Array>;
}

const OUTPUT_BYTES = 256 * 1024;
const GZIP_WINDOW_BITS = 16 + 15;

/** gzip. Several files joined into one are read in turn, as `zcat` reads them. */
export const gzip: CompressionCodec = {
  extension: '.gz',
  async *decompress(chunks) {
    const stream = new ZStream();
    zlibInflateInit2(stream, GZIP_WINDOW_BITS);
    let isBetweenMembers = false;
    for await (const chunk of chunks) {
      Object.assign(stream, { input: chunk, next_in: 0, avail_in: chunk.length });
      for (let hasMore = false; stream.avail_in > 0 || hasMore;) {
        if (isBetweenMembers && !skipPadding(stream)) break;
        if (isBetweenMembers) zlibInflateReset(stream);
        const output = new Uint8Array(Math.min(OUTPUT_BYTES, 1024 + 16 * stream.avail_in));
        Object.assign(stream, { output, next_out: 0, avail_out: output.length });
        const status = zlibInflate(stream, Z_NO_FLUSH);
        if (![Z_OK, Z_STREAM_END, Z_BUF_ERROR].includes(status as never)) throw damaged(stream.msg);
        isBetweenMembers = status === Z_STREAM_END;
        hasMore = stream.avail_out === 0 && !isBetweenMembers;
        if (stream.next_out > 0) yield output.subarray(0, stream.next_out);
      }
    }
    if (!isBetweenMembers) throw damaged('it ends too soon');
  },
};

/** The codec that a file's name calls for, if any. */
export function compressionOf(path: string): CompressionCodec | undefined {
  return [gzip].find(({ extension }) => path.toLowerCase().endsWith(extension));
}

/** Passes the zeros that some tools add after a member, and tells whether any input is left. */
function skipPadding(stream: ZStream): boolean {
  for (; stream.avail_in > 0 && stream.input[stream.next_in] === 0; stream.avail_in--) {
    stream.next_in++;
  }
  return stream.avail_in > 0;
}

function damaged(reason: string): HowdahError {
  const problem = `It is not a whole gzip file (${reason}).`;
  return new HowdahError('CORRUPT_DATA', `${problem} Fetch it again, or rename it if it is plain.`);
}
