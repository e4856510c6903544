/*
 * A SequenceFile is a header and then records, in one of three layouts:
 *
 *   NONE, RECORD   int32 length of both, int32 length of the key, key, value
 *                  (RECORD compresses each value); a mark between records, about every 2,000 bytes
 *   BLOCK          a mark, a VInt count of records, then four compressed buffers, each after its
 *                  VInt size: key lengths, keys, value lengths, values
 *
 * A mark is int32 -1 and the 16 sync bytes that end the header. It lets a reader that starts in the
 * middle of the file find a record.
 */
import { HowdahError } from '@howdah/contracts';
import type { ByteWriter } from '../byte-writer.js';
import { writables } from '../codecs/writables.js';
import type { CompressionCodec } from '../compression/codec.js';
import { compressionNamed } from '../compression/lookup.js';
import { readUtf8 } from '../text.js';
import { damagedAt, type ByteSource } from './byte-source.js';

/** The length of the sync bytes. */
export const SYNC_BYTES = 16;
/** Comes before the sync bytes, in place of a record's length. */
export const SYNC_ESCAPE = -1;
/** The size of a mark: the escape and the sync bytes. */
export const MARK_BYTES = 4 + SYNC_BYTES;

const MAGIC = [0x53, 0x45, 0x51];
/** The version that Hadoop 1.x to 3.x write. */
const VERSION = 6;
const MAX_HEADER_BYTES = 16 * 1024 * 1024;
const MAX_METADATA_PAIRS = 65_536;

/** The header of a SequenceFile: its classes, its compression and its metadata. */
export interface SequenceFileHeader<Codec extends CompressionCodec = CompressionCodec> {
  /** The Java class of its keys. */
  readonly keyClass: string;
  /** The Java class of its values. */
  readonly valueClass: string;
  /** Whether each value is compressed, or blocks of records, and how. By default nothing is. */
  readonly compression?: { readonly type: 'RECORD' | 'BLOCK'; readonly codec: Codec };
  /** Names and values that its writer chose. */
  readonly metadata?: Readonly<Record<string, string>>;
}

/** Whether a file that starts with `head` is a SequenceFile, and not text that starts with SEQ. */
export function isSequenceFile(head: Uint8Array): boolean {
  if (!hasMagic(head)) return false;
  // Hive's text has bytes 1 to 3 between fields, so the name of the key's class must follow too.
  const [version = 0, length = 0] = head.subarray(MAGIC.length);
  const name = String.fromCharCode(...head.subarray(MAGIC.length + 2, MAGIC.length + 2 + length));
  return version > 3 || (name.length === length && /^[\w$]+(\.[\w$]+){2,}$/.test(name));
}

function hasMagic(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, i) => bytes[i] === byte) && bytes[MAGIC.length]! < 0x09;
}

/** Adds all of a header but its sync bytes. */
export function writeHeader(header: SequenceFileHeader, out: ByteWriter): void {
  const { keyClass, valueClass, compression, metadata = {} } = header;
  for (const byte of [...MAGIC, VERSION]) out.writeByte(byte);
  writables.text.write(keyClass, out);
  writables.text.write(valueClass, out);
  writables.boolean.write(compression !== undefined, out);
  writables.boolean.write(compression?.type === 'BLOCK', out);
  if (compression) writables.text.write(compression.codec.className, out);
  out.writeInt32(Object.keys(metadata).length);
  for (const text of Object.entries(metadata).flat()) writables.text.write(text, out);
}

/**
 * Reads all of a header but its sync bytes.
 * @throws `CORRUPT_DATA`; `UNSUPPORTED` for another version, or an unknown compression codec.
 */
export async function readHeader(source: ByteSource): Promise<SequenceFileHeader> {
  await readVersion(source);
  async function readText(): Promise<string> {
    const { position } = source;
    const bytes = await source.read(await source.readCount(MAX_HEADER_BYTES - position));
    try {
      return readUtf8(bytes);
    } catch {
      throw damagedAt(position, 'a name in its header is not text');
    }
  }

  const keyClass = await readText();
  const valueClass = await readText();
  const [isCompressed, isBlock] = await source.read(2);
  const compression = isCompressed
    ? ({ type: isBlock ? 'BLOCK' : 'RECORD', codec: compressionNamed(await readText()) } as const)
    : undefined;
  await compression?.codec.load();
  const count = await source.readInt32();
  if (count < 0 || count > MAX_METADATA_PAIRS) {
    throw damagedAt(source.position - 4, `it claims ${count} pairs of metadata`);
  }
  const pairs: [string, string][] = [];
  while (pairs.length < count) pairs.push([await readText(), await readText()]);
  return { keyClass, valueClass, compression, metadata: Object.fromEntries(pairs) };
}

async function readVersion(source: ByteSource): Promise<void> {
  if (!(await source.fill(4)) || !hasMagic(source.peek(4))) {
    const remedy = 'Check the input path, or read it with another input format.';
    throw new HowdahError('CORRUPT_DATA', `It is not a SequenceFile. ${remedy}`);
  }
  const version = source.take(4)[MAGIC.length];
  if (version !== VERSION) {
    const problem = `It is a SequenceFile of version ${version}, but Howdah reads only ${VERSION}.`;
    throw new HowdahError('UNSUPPORTED', `${problem} Rewrite it with Hadoop 1.0 or later.`);
  }
}
