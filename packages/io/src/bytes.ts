/** `chunks` joined into one new array. */
export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

/** All of a stream in one array. Only for what is known to be small. */
export async function readAll(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return concatBytes(parts);
}

/** Orders two ranges as unsigned bytes, a prefix first: the order of Hadoop's `Text`. */
export function compareBytes(
  a: Uint8Array,
  aStart: number,
  aEnd: number,
  b: Uint8Array,
  bStart: number,
  bEnd: number,
): number {
  let i = aStart;
  let j = bStart;
  for (; i < aEnd && j < bEnd; i++, j++) {
    if (a[i] !== b[j]) return a[i]! - b[j]!;
  }
  return aEnd - i - (bEnd - j);
}

/** Where `needle`, which is not empty, first starts in a range, or else the range's end. */
export function findBytes(
  needle: Uint8Array,
  bytes: Uint8Array,
  start: number,
  end: number,
): number {
  const first = needle[0];
  for (let at = start, last = end - needle.length; at <= last; at++) {
    if (bytes[at] !== first) continue;
    let matched = 1;
    while (matched < needle.length && bytes[at + matched] === needle[matched]) matched++;
    if (matched === needle.length) return at;
  }
  return end;
}

/** Hadoop's `WritableComparator.hashBytes`. Java's bytes are signed. */
export function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = 1;
  for (let i = start; i < end; i++) hash = (Math.imul(hash, 31) + ((bytes[i]! << 24) >> 24)) | 0;
  return hash;
}

/** The big-endian 32-bit integer at `at`. */
export function readInt32(bytes: Uint8Array, at: number): number {
  return (bytes[at]! << 24) | (bytes[at + 1]! << 16) | (bytes[at + 2]! << 8) | bytes[at + 3]!;
}

/** A `DataView` of the same memory as `bytes`. */
export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The range `bytes[start..end)`, without a copy. Its owner reuses it for the next record, so do not keep it. */
export class ByteSlice {
  start = 0;
  end = 0;

  constructor(
    public bytes: Uint8Array = new Uint8Array(0),
    /** The same memory as `bytes`. */
    public view: DataView = viewOf(bytes),
  ) {}
}
