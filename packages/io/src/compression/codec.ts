import { HowdahError, isHowdahError, messageOf } from '@howdah/contracts';
import { concatBytes } from '../bytes.js';

/**
 * A compression format: Hadoop's `CompressionCodec`.
 *
 * @example
 * ```ts
 * const codec = compressionOf('access.log.gz');
 * for await (const chunk of codec?.decompress(chunks) ?? chunks) console.log(chunk.length);
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 */
export interface CompressionCodec {
  /** Its short name, such as `gzip`. */
  readonly name: string;
  /** The Java class that has the same bytes. */
  readonly className: string;
  /** The end of its files' names, such as `.gz`. */
  readonly extension: string;
  /**
   * Decompresses a stream, in chunks of bounded size however well it was compressed.
   * @throws `CORRUPT_DATA` if the file is damaged or cut short.
   */
  decompress(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Uint8Array>;
  /** Loads what `decompressBlock` needs. Only a codec that Howdah cannot write needs this first. */
  load(): Promise<void>;
  /**
   * Decompresses all of `bytes` at once.
   * @throws `CORRUPT_DATA` if they are damaged, are cut short or hold more than `maxBytes`.
   */
  decompressBlock(bytes: Uint8Array, maxBytes?: number): Uint8Array;
}

/** A codec that Howdah can write as well as read. */
export interface WritableCompressionCodec extends CompressionCodec {
  /** Starts a compressed stream. */
  compressor(): Compressor;
  /** Compresses all of `bytes` at once, into a new array. */
  compressBlock(bytes: Uint8Array): Uint8Array;
}

/** A stream being compressed. Each call returns the next bytes of the result, which may be none. */
export interface Compressor {
  /** Takes more bytes. The caller may reuse them afterwards. */
  push(bytes: Uint8Array): Uint8Array;
  /** Ends the stream. */
  finish(): Uint8Array;
}

/**
 * A stream being decompressed, no faster than its output is taken. On bad data it throws an `Error`
 * that says what is wrong.
 */
export interface Decompressor {
  /** Takes more bytes, which the caller must not modify afterwards. */
  push(chunk: Uint8Array): Iterable<Uint8Array>;
  /** Says that no more will come. */
  finish(): Iterable<Uint8Array>;
  /** Frees what it holds, whether or not it has finished. */
  close?(): void;
}

/** The size of the chunks that a {@link Decompressor} aims for. */
export const OUTPUT_BYTES = 256 * 1024;

/** What a {@link Decompressor} throws when its input stops early. */
export function truncated(): Error {
  return new Error('it ends too soon');
}

/** What a {@link Decompressor} throws for data that is not damaged, but was compressed with a dictionary. */
export function needsDictionary(): HowdahError {
  const remedy = 'Unpack it with that dictionary, and pack it again without one.';
  return new HowdahError('CORRUPT_DATA', `It needs a dictionary. ${remedy}`);
}

/** The codec that reads with the decompressors that `start` makes, once `loadLibrary` has run. */
export function readingCodec(
  names: Pick<CompressionCodec, 'name' | 'className' | 'extension'>,
  start: () => Decompressor,
  loadLibrary: () => Promise<void> = () => Promise.resolve(),
): CompressionCodec {
  let loading: Promise<void> | undefined;
  const load = (): Promise<void> => (loading ??= loadLibrary());

  function* withClearErrors(
    output: () => Iterable<Uint8Array>,
    remedy = '',
  ): Generator<Uint8Array, void> {
    try {
      yield* output();
    } catch (cause) {
      if (isHowdahError(cause)) throw cause;
      const problem = `It is not valid ${names.name} data (${messageOf(cause)}).`;
      throw new HowdahError('CORRUPT_DATA', problem + remedy, { cause });
    }
  }

  function* decompressAll(bytes: Uint8Array): Generator<Uint8Array, void> {
    const decompressor = start();
    try {
      yield* decompressor.push(bytes);
      yield* decompressor.finish();
    } finally {
      decompressor.close?.();
    }
  }

  return {
    ...names,
    load,
    async *decompress(chunks) {
      const remedy = ' Fetch it again, or rename it if it is plain.';
      await load();
      const decompressor = start();
      try {
        for await (const chunk of chunks)
          yield* withClearErrors(() => decompressor.push(chunk), remedy);
        yield* withClearErrors(() => decompressor.finish(), remedy);
      } finally {
        decompressor.close?.();
      }
    },
    decompressBlock(bytes, maxBytes = Infinity) {
      const parts: Uint8Array[] = [];
      let sizeBytes = 0;
      for (const part of withClearErrors(() => decompressAll(bytes))) {
        sizeBytes += part.length;
        if (sizeBytes > maxBytes) {
          throw new HowdahError('CORRUPT_DATA', `It unpacks to more than ${maxBytes} bytes.`);
        }
        parts.push(part);
      }
      return concatBytes(parts);
    },
  };
}
