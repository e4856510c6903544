import type { FileSystem } from '@howdah/contracts';
import { ByteWriter } from './byte-writer.js';
import { compressionNamed, compressionOf } from './compression/lookup.js';
import { decompressText } from './file-content.js';
import { HEAD_BYTES, kindOf } from './file-kinds.js';
import { peek } from './peek.js';
import { damagedAt } from './sequence-file/byte-source.js';
import { classPrinter } from './sequence-file/classes.js';
import { isSequenceFile } from './sequence-file/header.js';
import { SequenceFileReader } from './sequence-file/reader.js';
import { markedEncodingOfBytes, toUtf8 } from './text-stream.js';

const TAB = 0x09;
const LF = 0x0a;

/**
 * A file's content as `hadoop fs -text` prints it. A SequenceFile gives lines of key, tab and value,
 * with unknown classes in hex. A compressed file, known by its first bytes or its name, is decompressed.
 * Text with UTF-16's byte order mark becomes UTF-8, and other text is passed on as it is.
 * @throws `CORRUPT_DATA`, also for a well-known format that is not text; `UNSUPPORTED`; or what `fileSystem.read` does.
 */
export async function* readAsText(
  fileSystem: Pick<FileSystem, 'read'>,
  path: string,
): AsyncGenerator<Uint8Array, void> {
  const stored = await peek(fileSystem.read(path), HEAD_BYTES);
  if (isSequenceFile(stored.head)) {
    await stored.close();
    const reader = await SequenceFileReader.open((offset) => fileSystem.read(path, { offset }));
    return yield* printRecords(reader);
  }
  const [certain, other] = kindOf(path, stored.head)?.codecs ?? [];
  const codec = certain && !other ? compressionNamed(certain) : compressionOf(path);
  const content = await decompressText(path, stored, codec);
  const encoding = markedEncodingOfBytes(content.head) ?? 'utf-8';
  yield* encoding === 'utf-8' ? content : toUtf8(content, encoding, { keepsMark: false });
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
