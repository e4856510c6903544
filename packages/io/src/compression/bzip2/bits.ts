import { cutShort } from '../codec.js';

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
    if (byte === undefined) throw cutShort();
    return (byte >> (7 - (this.position++ & 7))) & 1;
  }

  /** The next `count` bits, up to 48, as an unsigned number. */
  read(count: number): number {
    let value = 0;
    for (let i = 0; i < count; i++) value = 2 * value + this.bit();
    return value;
  }
}

/** Throws unless a block makes sense. */
export function check(isSound: boolean): void {
  if (!isSound) throw new Error('a block is damaged');
}
