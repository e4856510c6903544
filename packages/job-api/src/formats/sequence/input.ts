import { HowdahError } from '@howdah/contracts';
import {
  ByteWriter,
  readUtf8,
  SequenceFileReader,
  type Codec,
  type SequenceFileHeader,
} from '@howdah/io';
import {
  checkedReader,
  classPrinter,
  cloneBytes,
  storedCodec,
  type Side,
} from '@howdah/io/framework';
import type { InputFormat } from '../input-format.js';
import { inspectOnlyForOwnRead } from '../inspect-for-own-read.js';

/** The type of {@link sequenceFileInput}, whose keys and values are `unknown` until it has codecs. */
export interface SequenceFileInput extends InputFormat<unknown, unknown> {
  /**
   * The same format with the given codecs: for a class that is not built in, or to give the
   * job its types. A file of any other class is then an error.
   */
  with<K = unknown, V = unknown>(codecs: {
    readonly key?: Codec<K>;
    readonly value?: Codec<V>;
  }): InputFormat<K, V>;
}

/** Chooses how one half of a file's records is decoded. */
type DecoderFor<T> = (header: SequenceFileHeader, side: Side) => (bytes: Uint8Array) => T;

/**
 * Hadoop's `SequenceFileInputFormat`: records in any layout, decoded as the header's classes say. It
 * reads MapFiles too.
 *
 * @example
 * ```ts
 * input: sequenceFileInput.with({ key: writables.text, value: writables.int }),
 * ```
 *
 * @see [SequenceFile](manual:formats#sequencefile)
 */
export const sequenceFileInput: SequenceFileInput = {
  ...sequenceRecords(decodedBy(), decodedBy()),
  with: ({ key, value }) => sequenceRecords(decodedBy(key), decodedBy(value)),
};

/** Hadoop's `SequenceFileAsTextInputFormat`: keys and values as they print, unknown classes in hex. */
export const sequenceFileAsTextInput: InputFormat<string, string> = sequenceRecords(asText, asText);

/** As {@link sequenceFileAsTextInput}, but in bytes, which need not be text in any encoding. */
export const sequenceFileAsBytesInput: InputFormat<Uint8Array, Uint8Array> = sequenceRecords(
  printed,
  printed,
);

/** Hadoop's `SequenceFileAsBinaryInputFormat`: keys and values as they are serialised. */
export const sequenceFileAsBinaryInput: InputFormat<Uint8Array, Uint8Array> = sequenceRecords(
  () => copy,
  () => copy,
);

function sequenceRecords<K, V>(keyFor: DecoderFor<K>, valueFor: DecoderFor<V>): InputFormat<K, V> {
  return inspectOnlyForOwnRead({
    isSplittable: () => true,
    inspect: ({ bytesFrom }) =>
      SequenceFileReader.open(bytesFrom).then(() => ({ isSplittable: true })),
    fileOfFolder: (names) =>
      names.includes('data') && names.includes('index') ? 'data' : undefined,
    async *read({ split, bytesFrom }) {
      const reader = await SequenceFileReader.open(bytesFrom);
      for await (const records of reader.readSplit(split.offset, split.offset + split.sizeBytes)) {
        // Classes are checked only if there are records: the writer of an empty file could not choose them.
        const key = keyFor(reader.header, 'key');
        const value = valueFor(reader.header, 'value');
        yield {
          length: records.length,
          key: (i) => key(records[i]!.key),
          value: (i) => value(records[i]!.value),
          offset: (i) => records[i]!.offset,
          raw: (i) => [records[i]!.key, records[i]!.value],
          isBinary: true,
        };
      }
    },
  });
}

function decodedBy<T>(codec?: Codec<T>): DecoderFor<T> {
  return (header, side) => checkedReader(storedCodec(header, side, codec));
}

function printed(header: SequenceFileHeader, side: Side): (bytes: Uint8Array) => Uint8Array {
  const print = classPrinter(header[`${side}Class`]);
  const out = new ByteWriter();
  return (bytes) => {
    out.length = 0;
    print(bytes, out);
    return cloneBytes(out.bytes, 0, out.length);
  };
}

function asText(header: SequenceFileHeader, side: Side): (bytes: Uint8Array) => string {
  const print = printed(header, side);
  return (bytes) => {
    const text = print(bytes);
    try {
      return readUtf8(text);
    } catch (cause) {
      const problem = `Its ${side} is not UTF-8. Read it with sequenceFileAsBytesInput.`;
      throw new HowdahError('BAD_RECORD', problem, { cause });
    }
  };
}

function copy(bytes: Uint8Array): Uint8Array {
  return cloneBytes(bytes, 0, bytes.length);
}
