import type { FileSystem } from '@howdah/contracts';
import { ByteWriter } from './byte-writer.js';
import { bzip2 } from './compression/bzip2/stream.js';
import type { CompressionCodec } from './compression/codec.js';
import { compressionOf } from './compression/lookup.js';
import { gzip } from './compression/zlib.js';
import { readAll } from './bytes.js';
import { damagedAt } from './sequence-file/byte-source.js';
import { classPrinter } from './sequence-file/classes.js';
import { isSequenceFile } from './sequence-file/header.js';
import { SequenceFileReader } from './sequence-file/reader.js';

const TAB = 0x09;
const LF = 0x0a;
const MAGIC_BYTES = 10;

/**
 * A file's content as `hadoop fs -text` prints it. A SequenceFile gives lines of key, tab and value,
 * with unknown classes in hex. A compressed file, known by its first bytes or its name, is unpacked.
 * Any other file is passed on as it is.
 * @throws `CORRUPT_DATA`, `UNSUPPORTED`, or what `fileSystem.read` does.
 */
export async function* readAsText(
  fileSystem: Pick<FileSystem, 'read'>,
  path: string,
): AsyncGenerator<Uint8Array, void> {
  const magic = await readAll(fileSystem.read(path, { length: MAGIC_BYTES }));
  if (isSequenceFile(magic)) {
    yield* printRecords(
      await SequenceFileReader.open((offset) => fileSystem.read(path, { offset })),
    );
  } else {
    const stored = fileSystem.read(path);
    yield* (compressionByMagic(magic) ?? compressionOf(path))?.decompress(stored) ?? stored;
  }
}

function compressionByMagic(magic: Uint8Array): CompressionCodec | undefined {
  if (magic[0] === 0x1f && magic[1] === 0x8b) return gzip;
  return /^BZh[1-9]1AY&SY/.test(String.fromCharCode(...magic)) ? bzip2 : undefined;
}

async function* printRecords(reader: SequenceFileReader): AsyncGenerator<Uint8Array, void> {
  const printKey = classPrinter(reader.header.keyClass);
  const printValue = classPrinter(reader.header.valueClass);
  for await (const batch of reader.readFrom()) {
    const lines = new ByteWriter();
    for (const { offset, key, value } of batch) {
      try {
        printKey(key, lines);
        lines.writeByte(TAB);
        printValue(value, lines);
        lines.writeByte(LF);
      } catch {
        throw damagedAt(offset, 'a record is not of the classes that the header names');
      }
    }
    yield lines.written();
  }
}
