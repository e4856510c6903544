/*
 * Most objects are records, such as `{ rank, links }`, whose names come again and again in one order.
 * A reader recognises those by their bytes, and does not decode them.
 *
 * In other objects the names are data, as in the counts of words. V8 would spend microseconds on a
 * hidden class for each, so they are made hash tables from the start.
 *
 * Without this file, the benchmark's `join` and `stripes-objects` take 15% longer.
 */
import { ESCAPE } from '../codecs/auto-encoding.js';

const MAX_SHAPES = 1000;
const MAX_BRANCHES = 16;
const MAX_NAME_BYTES = 100;

let shapeCount = 0;

/** A sequence of names that objects have started with. */
export class Shape {
  /** The shape of an object with no names so far. */
  static readonly empty = new Shape('', new Uint8Array(0));

  private readonly branches: Shape[] = [];

  private constructor(
    /** Its last name. */
    readonly name: string,
    /** That name as it is stored, from its tag to its final zero. */
    readonly stored: Uint8Array,
  ) {}

  /** The known shape that follows this one with the name that is stored at `bytes[at]`. */
  find(bytes: Uint8Array, at: number): Shape | undefined {
    return this.branches.find(({ stored }) => {
      for (let i = 0; i < stored.length; i++) if (stored[i] !== bytes[at + i]) return false;
      return bytes[at + stored.length] !== ESCAPE;
    });
  }

  /** Adds the shape that follows this one with `name`, which is stored in that range, unless there are too many. */
  add(name: string, bytes: Uint8Array, start: number, end: number): Shape | undefined {
    const isFull = shapeCount === MAX_SHAPES || this.branches.length === MAX_BRANCHES;
    if (isFull || end - start > MAX_NAME_BYTES) return undefined;
    // Assigning to these would change the object's prototype, or reorder its names.
    if (name === '__proto__' || /^\d+$/.test(name)) return undefined;
    const shape = new Shape(name, new Uint8Array(bytes.subarray(start, end)));
    this.branches.push(shape);
    shapeCount++;
    return shape;
  }
}

/** As `Object.fromEntries`, for an object that has no {@link Shape}. */
export function hashTableOf<T>(entries: readonly (readonly [string, T])[]): Record<string, T> {
  // An object becomes a hash table when any property but its last is deleted.
  const object: Record<string, unknown> = { first: 0, last: 0 };
  delete object['first'];
  delete object['last'];
  for (const entry of entries) {
    if (entry[0] === '__proto__') return Object.fromEntries(entries);
    object[entry[0]] = entry[1];
  }
  return object as Record<string, T>;
}
