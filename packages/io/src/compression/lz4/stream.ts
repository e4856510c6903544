/*
 * LZ4 blocks come in Hadoop's framing, or in the frames of the lz4 program. Each of those starts with
 * a magic number, and has a descriptor, blocks after their sizes, a size of 0 and often a checksum.
 */
import type { XXHashAPI } from 'xxhash-wasm';
import { concatBytes } from '../../bytes.js';
import { needsDictionary, readingCodec, type CompressionCodec } from '../codec.js';
import { readHadoopFrames } from '../hadoop-framing.js';
import { littleEndian, parsing, type Parsing, type Source } from '../parser.js';
import { decompressLz4Block, WINDOW_BYTES } from './block.js';

const FRAME_MAGIC = 0x184d2204;
/** What `lz4 -l` writes: blocks of 8 MiB, with no descriptor, checksum or end mark. */
const LEGACY_MAGIC = 0x184c2102;
const LEGACY_BLOCK_BYTES = 8 * 1024 * 1024;
/** A frame with another program's metadata. The low four bits may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a50;
/** Set in a block's size if the block is not compressed. */
const STORED = 0x80000000;
const Flag = {
  dictionary: 0x01,
  contentChecksum: 0x04,
  contentSize: 0x08,
  blockChecksums: 0x10,
  independentBlocks: 0x20,
};

/** Hadoop's `Lz4Codec` and the lz4 program's files, for reading. Joined files are read in turn. */
export const lz4: CompressionCodec = readingCodec(
  { name: 'lz4', className: 'org.apache.hadoop.io.compress.Lz4Codec', extension: '.lz4' },
  () => parsing(readStream),
  async () => void (xxHash = await (await import('xxhash-wasm')).default()),
);

let xxHash: XXHashAPI;

function* readStream(source: Source): Parsing {
  const hasMagic = (yield* source.has(4)) && isMagic(littleEndian(yield* source.peek(4)));
  if (!hasMagic) return yield* readHadoopFrames(source, decompressLz4Block);
  while (yield* source.has(1)) {
    const magic = yield* readUint32(source);
    if (!isMagic(magic)) throw new Error('a header in it is wrong');
    if (magic === FRAME_MAGIC) yield* readFrame(source);
    else if (magic === LEGACY_MAGIC) yield* readLegacyFrame(source);
    else yield* source.skip(yield* readUint32(source));
  }
}

function isMagic(value: number): boolean {
  return value === FRAME_MAGIC || value === LEGACY_MAGIC || (value & ~0xf) === SKIPPABLE_MAGIC;
}

function* readFrame(source: Source): Parsing {
  const { flags, maxBlockBytes, contentBytes } = yield* readDescriptor(source);
  const hash = xxHash.create32();
  let earlier: Uint8Array = new Uint8Array(0);
  let totalBytes = 0;
  for (let size; (size = yield* readUint32(source)) !== 0;) {
    if (size % STORED > maxBlockBytes) throw new Error('a length in it is wrong');
    const block = yield* source.take(size % STORED);
    if (flags & Flag.blockChecksums) checkSum(yield* readUint32(source), xxHash.h32Raw(block));
    const content = size >= STORED ? block : decompressLz4Block(block, maxBlockBytes, earlier);
    if (!(flags & Flag.independentBlocks))
      earlier = concatBytes([earlier, content.subarray(-WINDOW_BYTES)]).subarray(-WINDOW_BYTES);
    hash.update(content);
    totalBytes += content.length;
    yield content;
  }
  if (flags & Flag.contentChecksum) checkSum(yield* readUint32(source), hash.digest());
  if (totalBytes !== (contentBytes ?? totalBytes)) throw new Error('a length in it is wrong');
}

function* readDescriptor(
  source: Source,
): Parsing<{ flags: number; maxBlockBytes: number; contentBytes?: number }> {
  const [flags = 0, sizes = 0] = yield* source.peek(2);
  if (flags & Flag.dictionary) throw needsDictionary();
  const descriptor = yield* source.take(flags & Flag.contentSize ? 10 : 2);
  checkSum(littleEndian(yield* source.take(1)), (xxHash.h32Raw(descriptor) >>> 8) & 0xff);
  if (flags >> 6 !== 1) throw new Error('its version is unknown');
  return {
    flags,
    maxBlockBytes: 256 * 4 ** ((sizes >> 4) & 7),
    contentBytes: flags & Flag.contentSize ? littleEndian(descriptor.subarray(2)) : undefined,
  };
}

function* readLegacyFrame(source: Source): Parsing {
  while ((yield* source.has(1)) && !isMagic(littleEndian(yield* source.peek(4)))) {
    const size = yield* readUint32(source);
    if (size > 2 * LEGACY_BLOCK_BYTES) throw new Error('a length in it is wrong');
    yield decompressLz4Block(yield* source.take(size), LEGACY_BLOCK_BYTES);
  }
}

function* readUint32(source: Source): Parsing<number> {
  return littleEndian(yield* source.take(4));
}

function checkSum(stored: number, computed: number): void {
  if (stored !== computed) throw new Error('its checksum is wrong');
}
