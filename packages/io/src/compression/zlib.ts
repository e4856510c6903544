/* One algorithm, DEFLATE, in two wrappers: zlib's with an Adler-32, and gzip's with a CRC-32. */
import {
  Z_BUF_ERROR,
  Z_DEFAULT_STRATEGY,
  Z_FINISH,
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  zlibDeflate,
  zlibDeflateInit2,
  zlibDeflateReset,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
  type Z_FlushMode,
} from 'pako';
import { concatBytes } from '../bytes.js';
import {
  truncated,
  OUTPUT_BYTES,
  readingCodec,
  type Compressor,
  type Decompressor,
  type WritableCompressionCodec,
} from './codec.js';

const ZLIB_WINDOW_BITS = 15;
const GZIP_WINDOW_BITS = 16 + 15;
const DEFAULTS = { level: 6, method: 8, memoryLevel: 8 };

/** Hadoop's `DefaultCodec`: the zlib format. */
export const deflate: WritableCompressionCodec = zlibCodec(
  {
    name: 'deflate',
    className: 'org.apache.hadoop.io.compress.DefaultCodec',
    extension: '.deflate',
  },
  ZLIB_WINDOW_BITS,
);

/** gzip. Several files joined into one are read in turn, as `zcat` reads them. */
export const gzip: WritableCompressionCodec = zlibCodec(
  { name: 'gzip', className: 'org.apache.hadoop.io.compress.GzipCodec', extension: '.gz' },
  GZIP_WINDOW_BITS,
);

function zlibCodec(
  names: Parameters<typeof readingCodec>[0],
  windowBits: number,
): WritableCompressionCodec {
  // A block may be one short value, and a new deflater's tables would cost far more than it does.
  let shared: Deflater | undefined;
  return {
    ...readingCodec(names, () => new Inflater(windowBits)),
    compressor: () => new Deflater(windowBits),
    compressBlock: (bytes) => (shared ??= new Deflater(windowBits)).finish(bytes),
  };
}

class Deflater implements Compressor {
  private readonly stream = new ZStream();
  private readonly output = new Uint8Array(64 * 1024);

  constructor(windowBits: number) {
    const { level, method, memoryLevel } = DEFAULTS;
    zlibDeflateInit2(this.stream, level, method, windowBits, memoryLevel, Z_DEFAULT_STRATEGY);
  }

  push(bytes: Uint8Array): Uint8Array {
    return this.run(bytes, Z_NO_FLUSH);
  }

  /** Afterwards it is ready for another stream. */
  finish(lastBytes: Uint8Array = new Uint8Array(0)): Uint8Array {
    const compressed = this.run(lastBytes, Z_FINISH);
    zlibDeflateReset(this.stream);
    return compressed;
  }

  private run(input: Uint8Array, flush: Z_FlushMode): Uint8Array {
    const { stream, output } = this;
    const parts: Uint8Array[] = [];
    Object.assign(stream, { input, next_in: 0, avail_in: input.length });
    do {
      Object.assign(stream, { output, next_out: 0, avail_out: output.length });
      zlibDeflate(stream, flush);
      parts.push(output.slice(0, stream.next_out));
    } while (stream.avail_out === 0);
    return concatBytes(parts);
  }
}

class Inflater implements Decompressor {
  private readonly stream = new ZStream();
  private isBetweenMembers = false;

  constructor(windowBits: number) {
    zlibInflateInit2(this.stream, windowBits);
  }

  *push(chunk: Uint8Array): Generator<Uint8Array, void> {
    const { stream } = this;
    Object.assign(stream, { input: chunk, next_in: 0, avail_in: chunk.length });
    for (let hasMore = false; stream.avail_in > 0 || hasMore;) {
      if (this.isBetweenMembers && !skipPadding(stream)) break;
      if (this.isBetweenMembers) zlibInflateReset(stream);
      const output = new Uint8Array(Math.min(OUTPUT_BYTES, 1024 + 16 * stream.avail_in));
      Object.assign(stream, { output, next_out: 0, avail_out: output.length });
      const status = zlibInflate(stream, Z_NO_FLUSH);
      if (![Z_OK, Z_STREAM_END, Z_BUF_ERROR].includes(status as never)) {
        throw new Error(stream.msg || 'it needs a dictionary');
      }
      this.isBetweenMembers = status === Z_STREAM_END;
      hasMore = stream.avail_out === 0 && !this.isBetweenMembers;
      if (stream.next_out > 0) yield output.subarray(0, stream.next_out);
    }
  }

  finish(): Uint8Array[] {
    if (!this.isBetweenMembers) throw truncated();
    return [];
  }
}

/** Skips the zeros that some tools add after a member, and tells whether any input is left. */
function skipPadding(stream: ZStream): boolean {
  for (; stream.avail_in > 0 && stream.input[stream.next_in] === 0; stream.avail_in--) {
    stream.next_in++;
  }
  return stream.avail_in > 0;
}
