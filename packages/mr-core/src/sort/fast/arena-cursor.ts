import { RecordCursor } from '../records.js';
import type { Arena } from './arena.js';

/** Gives each entry, with as many copies as were emitted. */
export class ArenaCursor extends RecordCursor {
  private index = 0;

  constructor(
    private readonly arena: Arena,
    private readonly entries: Int32Array,
  ) {
    super();
    this.setBuffer(arena.bytes);
  }

  next(): boolean {
    const { arena, entries, index } = this;
    if (index === entries.length) return false;
    const entry = entries[this.index++]!;
    this.keyStart = arena.keyStart(entry);
    this.keyEnd = arena.keyEnd(entry);
    this.valueEnd = arena.valueEnd(entry);
    this.copies = arena.count(entry);
    return true;
  }
}
