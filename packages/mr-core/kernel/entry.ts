const HEADER_BYTES = 12;
/** The length of the shortest entry. */
export const MIN_ENTRY_BYTES = 28;

/** One serialised record, laid out as in `src/sort/fast/entry.ts`. At least 16 bytes follow its header. */
@unmanaged
export class Entry {
  count: i32;
  keyLength: i32;
  valueLength: i32;

  static at(address: usize): Entry {
    return changetype<Entry>(address);
  }

  get keyStart(): usize {
    return changetype<usize>(this) + HEADER_BYTES;
  }

  get keyEnd(): usize {
    return this.keyStart + this.keyLength;
  }

  get valueEnd(): usize {
    return this.keyEnd + this.valueLength;
  }

  get sizeBytes(): i32 {
    return max(MIN_ENTRY_BYTES, (HEADER_BYTES + this.keyLength + this.valueLength + 3) & ~3);
  }

  /** Both lengths, as one word. */
  get lengths(): u64 {
    return load<u64>(changetype<usize>(this), offsetof<Entry>('keyLength'));
  }

  /** Where its last 16 bytes start. For most entries, those and the first 16 are all, so no loop runs. */
  get tail(): usize {
    return changetype<usize>(this) + this.sizeBytes - 16;
  }

  hash(): u32 {
    const tail = this.tail;
    let hash = mixSixteen(mix(0, this.lengths), this.keyStart);
    for (let at = this.keyStart + 16; at < tail; at += 16) hash = mixSixteen(hash, at);
    return u32(mixSixteen(hash, tail));
  }

  /** Whether it holds the same record as `other`. */
  equals(other: Entry): bool {
    if (this.lengths !== other.lengths) return false;
    const distance = other.keyStart - this.keyStart;
    const tail = this.tail;
    let differing = v128.or(difference(this.keyStart, distance), difference(tail, distance));
    for (let at = this.keyStart + 16; at < tail; at += 16)
      differing = v128.or(differing, difference(at, distance));
    return !v128.any_true(differing);
  }
}

function difference(at: usize, distance: usize): v128 {
  return v128.xor(v128.load(at), v128.load(at + distance));
}

function mixSixteen(hash: u64, at: usize): u64 {
  return mix(mix(hash, load<u64>(at)), load<u64>(at + 8));
}

/** 2⁶⁴ divided by the golden ratio. */
const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** Adds a word to a hash. Multiplying carries each bit upwards, and the shift brings it back down. */
export function mix(hash: u64, word: u64): u64 {
  const product = (hash ^ word) * MULTIPLIER;
  return product ^ (product >> 32);
}
