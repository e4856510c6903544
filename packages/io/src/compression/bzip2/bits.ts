import { truncated } from '../codec.js';

/** Reads bits, the highest of each byte first. */
export class BitReader {
  constructor(
    private readonly bytes: Uint8Array,
    /** How many bits have been read. */
    public position: number,
  ) {}

  /** The next bit. */
  bit(): number {
    const byte = this.bytes[this.position >>> 3];
    if (byte === undefined) throw truncated();
    return (byte >> (7 - (this.position++ & 7))) & 1;
  }

  /** The next `count` bits, up to 48, as an unsigned number. */
  read(count: number): number {
    let value = 0;
    for (let i = 0; i < count; i++) value = 2 * value + this.bit();
    return value;
  }
}

/** Throws if a block breaks a rule of the format. */
export function check(isValid: boolean): void {
  if (!isValid) throw new Error('a block is damaged');
}
