/*
 * A MapFile is a folder of two SequenceFiles: `data`, whose keys are in order, and `index`, which
 * tells where in `data` to start reading for every 128th key.
 */
import {
  childPath,
  HowdahError,
  required,
  type FileSystem,
  type FileWriter,
} from '@howdah/contracts';
import { ByteWriter } from '../byte-writer.js';
import type { Codec } from '../codecs/codec.js';
import type { RawComparator } from '../codecs/raw-comparator.js';
import { writables } from '../codecs/writables.js';
import { deflate } from '../compression/zlib.js';
import { checkedReader, classPrinter, longNumber, storedCodec } from './classes.js';
import { SequenceFileReader } from './reader.js';
import { SequenceFileWriter, type RawRecordWriter, type SequenceFileOptions } from './writer.js';

/** How to write a MapFile. The options of a SequenceFile apply to its `data`. */
export interface MapFileOptions extends SequenceFileOptions {
  /** The order of its keys. */
  readonly order: RawComparator;
  /** How many records there are to an entry of the index; 128 by default. */
  readonly indexInterval?: number;
}

/**
 * Writes a MapFile. A key may repeat, but one that is out of order is a `BAD_RECORD`.
 *
 * @example
 * ```ts
 * const { className, order } = writables.text;
 * const writer = new MapFileWriter({ data, index }, { keyClass: className, valueClass: className, order });
 * writer.append(serialisedKey, serialisedValue);
 * await writer.close();
 * ```
 */
export class MapFileWriter implements RawRecordWriter {
  private readonly data: SequenceFileWriter;
  private readonly index: SequenceFileWriter;
  private readonly lastKey = new ByteWriter();
  private count = 0;
  private lastEntry = { count: -Infinity, position: -1 };

  constructor(
    files: { readonly data: FileWriter; readonly index: FileWriter },
    private readonly options: MapFileOptions,
  ) {
    this.data = new SequenceFileWriter(files.data, options);
    this.index = new SequenceFileWriter(files.index, {
      keyClass: options.keyClass,
      valueClass: writables.long.className,
      compression: { type: 'BLOCK', codec: deflate },
    });
  }

  /** {@inheritDoc RawRecordWriter.isFull} */
  get isFull(): boolean {
    return this.data.isFull || this.index.isFull;
  }

  /** {@inheritDoc RawRecordWriter.append} */
  append(key: Uint8Array, value: Uint8Array): void {
    const { lastKey, count, lastEntry } = this;
    const { order, indexInterval = 128 } = this.options;
    if (count > 0 && order.compare(lastKey.bytes, 0, lastKey.length, key, 0, key.length) > 0) {
      throw outOfOrder(this.options.keyClass, lastKey.written(), key);
    }
    const { position } = this.data;
    this.data.append(key, value);
    // The records of one compressed block share a position, and need only one entry.
    if (count >= lastEntry.count + indexInterval && position > lastEntry.position) {
      this.index.append(key, serialise(longNumber, position));
      this.lastEntry = { count, position };
    }
    lastKey.length = 0;
    lastKey.writeBytes(key);
    this.count++;
  }

  /** {@inheritDoc RawRecordWriter.drain} */
  async drain(): Promise<void> {
    for (const part of [this.data, this.index]) if (part.isFull) await part.drain();
  }

  /** {@inheritDoc RawRecordWriter.close} */
  async close(): Promise<void> {
    await this.data.close();
    await this.index.close();
  }
}

function outOfOrder(keyClass: string, earlier: Uint8Array, later: Uint8Array): HowdahError {
  const [first, second] = [earlier, later].map((key) => {
    const out = new ByteWriter();
    classPrinter(keyClass)(key, out);
    return JSON.stringify(new TextDecoder().decode(out.written().subarray(0, 100)));
  });
  return new HowdahError(
    'BAD_RECORD',
    `A MapFile's keys must be in order, but ${second} came after ${first}. ` +
      'Write it from a reduce that emits the keys it is given, or write a SequenceFile.',
  );
}

interface IndexEntry {
  readonly key: Uint8Array;
  readonly position: number;
}

/**
 * Looks keys up in a MapFile. It keeps the index in memory, and no file open.
 *
 * @example
 * ```ts
 * const counts = await MapFileReader.open(hdfs, '/out/part-r-00000');
 * await counts.get('elephant');
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 */
export class MapFileReader<K = unknown, V = unknown> {
  private constructor(
    private readonly data: SequenceFileReader,
    private readonly index: readonly IndexEntry[],
    private readonly codecs: { readonly key: Codec<K>; readonly value: Codec<V> },
  ) {}

  /**
   * Reads the index of the MapFile in `folder`.
   * @param codecs - Needed only for classes that are not built in.
   */
  static async open<K = unknown, V = unknown>(
    fileSystem: Pick<FileSystem, 'read'>,
    folder: string,
    codecs: { readonly key?: Codec<K>; readonly value?: Codec<V> } = {},
  ): Promise<MapFileReader<K, V>> {
    const open = (name: string): Promise<SequenceFileReader> =>
      SequenceFileReader.open((offset) => fileSystem.read(childPath(folder, name), { offset }));
    const data = await open('data');
    const key = storedCodec(data.header, 'key', codecs.key);
    const value = storedCodec(data.header, 'value', codecs.value);
    const index = await readIndex(await open('index'), key.order);
    return new MapFileReader(data, index, { key, value });
  }

  /** The first value of `key`, or `undefined` if it has none. */
  async get(key: K): Promise<V | undefined> {
    if (this.index.length === 0 && (await this.isEmpty())) return undefined;
    const wanted = serialise(this.codecs.key, key);
    const compare = (other: Uint8Array): number =>
      compareWhole(this.codecs.key.order, other, wanted);
    // An entry equal to the key may point past its first value, so start from the last one below.
    let below = -1;
    for (let above = this.index.length; above - below > 1;) {
      const middle = (below + above) >> 1;
      if (compare(required(this.index[middle], 'an entry of the index').key) < 0) below = middle;
      else above = middle;
    }
    for await (const batch of this.data.readFrom(this.index[below]?.position)) {
      const next = batch.find((record) => compare(record.key) >= 0);
      if (!next) continue;
      return compare(next.key) === 0 ? checkedReader(this.codecs.value)(next.value) : undefined;
    }
    return undefined;
  }

  /** A job's empty part had no keys to choose a class by, and so must not refuse any. */
  private async isEmpty(): Promise<boolean> {
    for await (const batch of this.data.readFrom()) if (batch.length > 0) return false;
    return true;
  }
}

async function readIndex(file: SequenceFileReader, order: RawComparator): Promise<IndexEntry[]> {
  const readPosition = checkedReader(storedCodec(file.header, 'value', longNumber));
  const entries: IndexEntry[] = [];
  for await (const batch of file.readFrom()) {
    for (const { key, value } of batch) {
      const last = entries.at(-1);
      if (last && compareWhole(order, last.key, key) > 0) {
        const problem = "The MapFile's index is damaged, or was sorted in another order.";
        throw new HowdahError('CORRUPT_DATA', `${problem} Give the key codec that wrote it.`);
      }
      entries.push({ key, position: readPosition(value) });
    }
  }
  return entries;
}

function compareWhole(order: RawComparator, a: Uint8Array, b: Uint8Array): number {
  return order.compare(a, 0, a.length, b, 0, b.length);
}

function serialise<T>(codec: Codec<T>, value: T): Uint8Array {
  const out = new ByteWriter(16);
  codec.write(value, out);
  return out.written();
}
