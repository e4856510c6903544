import { autoKey, autoValue, writables, ByteWriter, type Codec } from '@howdah/io';
import { cannotStore, longNumber, type Side } from '@howdah/io/framework';

/** A Writable, and the values that it gives back unchanged. */
type Candidate = readonly [codec: Codec<unknown>, holds: (value: unknown) => boolean];

const CANDIDATES: readonly Candidate[] = [
  [writables.text, (value) => typeof value === 'string'],
  [longNumber, (value) => Number.isSafeInteger(value) && !Object.is(value, -0)],
  [writables.double, (value) => typeof value === 'number'],
  [writables.long, (value) => typeof value === 'bigint' && BigInt.asIntN(64, value) === value],
  [writables.bytes, (value) => value instanceof Uint8Array],
  [writables.boolean, (value) => typeof value === 'boolean'],
  [writables.null, (value) => value === null],
];

/**
 * Picks the class of a SequenceFile's keys or of its values. A declared codec is used as it is. For
 * an auto codec, it is the first Writable that holds every value seen, or failing that, the auto
 * codec itself, which only Howdah reads.
 */
export class ClassChoice {
  private candidates: readonly Candidate[];
  private readonly out = new ByteWriter();

  constructor(
    private readonly side: Side,
    readonly given: Codec<unknown>,
    mayChoose: boolean,
  ) {
    this.candidates = mayChoose && (given === autoKey || given === autoValue) ? CANDIDATES : [];
  }

  /** The choice so far. */
  get codec(): Codec<unknown> {
    return this.candidates[0]?.[0] ?? this.given;
  }

  /** Whether no further value could change the choice. */
  get isFinal(): boolean {
    return this.candidates.length === 0;
  }

  /** Drops the candidates that cannot hold `value`. */
  see(value: unknown): void {
    if (this.candidates.every(([, holds]) => holds(value))) return;
    this.candidates = this.candidates.filter(([, holds]) => holds(value));
  }

  /**
   * `value` in the chosen class, valid until the next call.
   * @throws `BAD_RECORD` if it would not read back the same.
   */
  serialise(value: unknown): Uint8Array {
    if (this.candidates[0]?.[1](value) === false) {
      const { side } = this;
      const part = side === 'key' ? 'outputKey' : 'outputValue';
      throw cannotStore(
        value,
        `the SequenceFile's first ${side}s made it one of ${this.codec.className}. Declare a ` +
          `codec, such as codecs: { ${part}: writables.double }, or use exactSequenceFileOutput`,
      );
    }
    this.out.length = 0;
    this.codec.write(value, this.out);
    return this.out.written();
  }

  /** The same, for a value that the job's codec has serialised. */
  convert(bytes: Uint8Array): Uint8Array {
    return this.isFinal ? bytes : this.serialise(this.given.read(bytes, 0, bytes.length));
  }
}
