/**
 * Hadoop's formats, as bytes: the codecs of keys and values, lines, checksums, compression,
 * SequenceFiles and MapFiles. It opens no files itself, so it also runs in a browser.
 *
 * @example
 * ```ts
 * import { ByteWriter, writables } from '@howdah/io';
 *
 * const out = new ByteWriter();
 * writables.text.write('hello', out);
 * writables.text.hash(out.bytes, 0, out.length); // 127791473, as in Hadoop
 * ```
 *
 * @packageDocumentation
 */

// Bytes and text
export { ByteWriter } from './byte-writer.js';
export { ByteSlice, compareBytes, concatBytes, readAll, viewOf } from './bytes.js';
export { checksum, CHECKSUM_BYTES, chunkChecksums, findCorruptChunk } from './checksum.js';
export { readUtf8, strictDecoder, utf8, type StrictDecoder } from './text.js';
export { readVInt, readVLong, vintSize, writeVInt, writeVLong } from './vint.js';

// Keys and values
export { autoKey, autoValue } from './codecs/auto.js';
export type { Codec } from './codecs/codec.js';
export { byteOrder, type RawComparator } from './codecs/raw-comparator.js';
export { writables } from './codecs/writables.js';

// Compression
export { bzip2 } from './compression/bzip2/stream.js';
export type {
  CompressionCodec,
  Compressor,
  WritableCompressionCodec,
} from './compression/codec.js';
export { compressionNamed, compressionOf } from './compression/lookup.js';
export { lz4 } from './compression/lz4/stream.js';
export { snappy } from './compression/snappy.js';
export { deflate, gzip } from './compression/zlib.js';
export { zstd } from './compression/zstd.js';

// Lines
export { readAsText } from './as-text.js';
export { readDelimited } from './delimited-reader.js';
export { LineBatch, MAX_LINE_BYTES, type LineRange } from './line-batch.js';
export { readLines } from './line-reader.js';

// SequenceFiles and MapFiles
export type { BytesFrom } from './sequence-file/byte-source.js';
export type { SequenceFileHeader } from './sequence-file/header.js';
export { MapFileReader, MapFileWriter, type MapFileOptions } from './sequence-file/map-file.js';
export { SequenceFileReader, type RawRecord } from './sequence-file/reader.js';
export {
  SequenceFileWriter,
  type RawRecordWriter,
  type SequenceFileOptions,
} from './sequence-file/writer.js';
