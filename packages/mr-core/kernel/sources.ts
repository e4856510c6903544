/* The segments of a merge. The kernel sees a part of each, in a window that the caller fills. */
import { allocate, compareBytes, readVInt, vintSize } from './bytes';
import { keyBody, valueBody } from './order';

/** One segment's window, and its current record. */
@unmanaged
export class Source {
  window: usize;
  /** Where the bytes in the window end. */
  limit: usize;
  /** Whether the segment has no record left. */
  hasEnded: bool;
  recordStart: usize;
  keyStart: usize;
  /** Where the bytes that order its key begin. */
  keyBody: usize;
  keyEnd: usize;
  valueEnd: usize;

  /** Moves to the next record of the IFile, and tells whether all of it is in the window. */
  next(): bool {
    const start = (this.recordStart = this.valueEnd);
    const second = start + vintSize(start);
    const keyStart = second + vintSize(second);
    // The negative lengths that end a segment become too large to fit.
    const keyLength = u64(u32(readVInt(start)));
    const valueLength = u64(u32(readVInt(second)));
    if (u64(keyStart) + keyLength + valueLength > u64(this.limit)) return false;
    this.keyStart = keyStart;
    this.keyBody = keyBody(keyStart);
    this.keyEnd = keyStart + usize(keyLength);
    this.valueEnd = this.keyEnd + usize(valueLength);
    return true;
  }

  /** Whether its record comes before that of `other`. A segment that has ended comes last. */
  precedes(other: Source): bool {
    if (this.hasEnded || other.hasEnded) return other.hasEnded;
    const sign = compareBytes(this.keyBody, this.keyEnd, other.keyBody, other.keyEnd);
    if (sign !== 0) return sign < 0;
    const value = valueBody(this.keyEnd);
    return compareBytes(value, this.valueEnd, valueBody(other.keyEnd), other.valueEnd) < 0;
  }
}

let sources: usize = 0;

/** Allocates `count` sources and their windows. */
export function startSources(count: i32, windowBytes: i32): void {
  sources = allocate(count * offsetof<Source>());
  for (let i = 0; i < count; i++) {
    const source = sourceAt(i);
    source.window = source.recordStart = allocate(windowBytes);
  }
}

/** Source number `index`. */
export function sourceAt(index: i32): Source {
  return changetype<Source>(sources + index * offsetof<Source>());
}

/** The address of a source's window. */
export function windowOf(index: i32): usize {
  return sourceAt(index).window;
}

/** How many bytes of a source's window have been merged. */
export function takenBytes(index: i32): i32 {
  return i32(sourceAt(index).recordStart - sourceAt(index).window);
}

/**
 * Says that the caller has put the segment's next `length` bytes in its window, or none at its end.
 * @returns Whether the merge can go on, which it cannot with a record that is larger than a window.
 */
export function fillWindow(index: i32, length: i32): bool {
  const source = sourceAt(index);
  source.recordStart = source.valueEnd = source.window;
  source.limit = source.window + length;
  source.hasEnded = length === 0;
  return source.hasEnded || source.next();
}
