/* Reads the encoding of auto-encoding.ts. */
import { HowdahError } from '@howdah/contracts';
import { ByteWriter } from '../byte-writer.js';
import { readCountEntries } from '../fast/count-reader.js';
import { hashTableOf, Shape } from '../fast/shapes.js';
import { cloneBytes } from '../fast/short-copies.js';
import { readUtf8 } from '../text.js';
import { ESCAPE, NUMBER_BYTES, Tag } from './auto-encoding.js';
import { orderedBigIntSize, readOrderedBigInt, readOrderedNumber } from './ordered-numbers.js';
import { objectInOrder } from './plain-objects.js';

/** The key that fills a range. */
export function readAutoKey(bytes: Uint8Array, start: number, end: number): unknown {
  return readAuto(bytes, start, end, true);
}

/** The value that fills a range. */
export function readAutoValue(bytes: Uint8Array, start: number, end: number): unknown {
  return readAuto(bytes, start, end, false);
}

function readAuto(bytes: Uint8Array, start: number, end: number, isKey: boolean): unknown {
  switch (bytes[start]) {
    case Tag.String:
      return readUtf8(bytes, start + 1, end);
    case Tag.Number:
      return readOrderedNumber(bytes, start + 1, end);
    case Tag.Bytes:
      return cloneBytes(bytes, start + 1, end);
    default:
      return new ItemReader(bytes, start, end, isKey).read();
  }
}

const unescaped = new ByteWriter();

/** Reads values that tell their own length, one after another. */
class ItemReader {
  constructor(
    private readonly bytes: Uint8Array,
    private at: number,
    private readonly end: number,
    private readonly isKey: boolean,
  ) {}

  read(): unknown {
    const tag = this.at < this.end ? this.bytes[this.at++]! : Tag.End;
    const start = this.at;
    if (tag === Tag.String) return this.readString();
    if (tag === Tag.Number) return readOrderedNumber(this.bytes, start, this.skip(NUMBER_BYTES));
    return this.readOther(tag);
  }

  private readOther(tag: number): unknown {
    const { bytes, at: start } = this;
    switch (tag) {
      case Tag.Array:
        return this.readArray();
      case Tag.Object:
        return this.readObject();
      case Tag.Map:
        return this.readMap();
      case Tag.Set:
        return new Set(this.readArray());
      case Tag.Null:
        return null;
      case Tag.False:
      case Tag.True:
        return tag === Tag.True;
      case Tag.BigInt:
        return readOrderedBigInt(bytes, start, this.skip(orderedBigIntSize(bytes, start)));
      case Tag.Bytes:
        return cloneBytes(this.unescape().bytes, 0, unescaped.length);
      default:
        throw notAValue();
    }
  }

  private readString(): string {
    const { bytes, at: start } = this;
    const zero = this.findZero(start);
    if (this.isEscaped(zero)) return readUtf8(this.unescape().bytes, 0, unescaped.length);
    this.at = zero + 1;
    return readUtf8(bytes, start, zero);
  }

  private readArray(): unknown[] {
    const items: unknown[] = [];
    while (this.hasItem()) items.push(this.read());
    return items;
  }

  private readObject(): object {
    const object: Record<string, unknown> = {};
    for (let shape = Shape.empty; this.hasItem();) {
      const { bytes, at } = this;
      let next = shape.find(bytes, at);
      if (next) this.skip(next.stored.length);
      else {
        const name = this.read() as string;
        next = shape.add(name, bytes, at, this.at);
        if (!next) return this.readShapeless([...Object.entries(object), [name, this.read()]]);
      }
      object[next.name] = this.read();
      shape = next;
    }
    return object;
  }

  /** Reads the rest of an object, after its first `entries`. */
  private readShapeless(entries: [string, unknown][]): object {
    while (this.hasItem()) entries.push([this.read() as string, this.read()]);
    // A key's properties were sorted, so they have no order worth keeping.
    return this.isKey ? hashTableOf(entries) : objectInOrder(entries, hashTableOf(entries));
  }

  private readMap(): Map<unknown, unknown> {
    const map = new Map<unknown, unknown>();
    for (;;) {
      this.at = readCountEntries(this.bytes, this.at, this.end, map);
      if (!this.hasItem()) return map;
      map.set(this.read(), this.readMapItem());
    }
  }

  private readMapItem(): unknown {
    if (this.bytes[this.at] !== Tag.Number) return this.read();
    this.skip(1);
    const { bytes, length } = this.unescape();
    if (length === 0 || (length > NUMBER_BYTES / 2 && length !== NUMBER_BYTES)) throw notAValue();
    return readOrderedNumber(bytes, 0, length);
  }

  /** Whether the container has another item. If not, it moves past the container's end. */
  private hasItem(): boolean {
    if (this.bytes[this.at] !== Tag.End) return true;
    this.skip(1);
    return false;
  }

  /** Moves on by `count` bytes, and returns the new place. */
  private skip(count: number): number {
    if (this.at + count > this.end) throw notAValue();
    return (this.at += count);
  }

  private unescape(): ByteWriter {
    unescaped.length = 0;
    let zero = this.findZero(this.at);
    for (; this.isEscaped(zero); zero = this.findZero(this.at)) {
      unescaped.writeRange(this.bytes, this.at, zero + 1);
      this.at = zero + 2;
    }
    unescaped.writeRange(this.bytes, this.at, zero);
    this.at = zero + 1;
    return unescaped;
  }

  private findZero(start: number): number {
    const { bytes, end } = this;
    for (let at = start; at < end; at++) if (bytes[at] === 0) return at;
    throw notAValue();
  }

  private isEscaped(zero: number): boolean {
    return zero + 1 < this.end && this.bytes[zero + 1] === ESCAPE;
  }
}

function notAValue(): HowdahError {
  return new HowdahError('CORRUPT_DATA', 'These bytes are not a value that Howdah stored.');
}
