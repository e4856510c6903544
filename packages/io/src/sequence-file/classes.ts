/* From the class names in a SequenceFile's header to codecs, and back. */
import { HowdahError, messageOf } from '@howdah/contracts';
import type { ByteWriter } from '../byte-writer.js';
import { readInt32 } from '../bytes.js';
import { autoKey, autoValue } from '../codecs/auto.js';
import { cannotStore, type Codec } from '../codecs/codec.js';
import { writables } from '../codecs/writables.js';
import { readVInt, vintSize } from '../vint.js';
import type { SequenceFileHeader } from './header.js';

/** Which part of a record a codec is for. */
export type Side = 'key' | 'value';

/** The size that a serialised value must have, according to its first bytes. */
type SizeRule = (bytes: Uint8Array) => number;

const knownClasses: readonly (readonly [Codec<unknown>, SizeRule])[] = [
  [writables.text, (bytes) => vintSize(bytes, 0) + readVInt(bytes, 0)],
  [writables.bytes, (bytes) => 4 + readInt32(bytes, 0)],
  [writables.int, () => 4],
  [writables.long, () => 8],
  [writables.vint, (bytes) => vintSize(bytes, 0)],
  [writables.vlong, (bytes) => vintSize(bytes, 0)],
  [writables.float, () => 4],
  [writables.double, () => 8],
  [writables.boolean, () => 1],
  [writables.null, () => 0],
  [autoKey, (bytes) => bytes.length],
  [autoValue, (bytes) => bytes.length],
];

/** `LongWritable`, as a `number`: what whole numbers are stored as when a job declares no codec. */
export const longNumber: Codec<number> = {
  ...(writables.long as Codec<unknown>),
  read(bytes, start, end) {
    const value = writables.long.read(bytes, start, end);
    if (Number.isSafeInteger(Number(value))) return Number(value);
    throw cannotStore(value, 'read it with writables.long');
  },
};

/** Other ways to read a class. A file asks for one in its metadata, which Hadoop ignores. */
const readings = new Map<string, Codec<unknown>>([
  ['number', longNumber],
  ['bytes', writables.textBytes],
]);
const CUSTOM = 'custom';

/** The metadata by which {@link storedCodec} finds `codec` again, or knows that it cannot. */
export function codecMetadata(side: Side, codec: Codec<unknown>): Record<string, string> {
  if (knownClasses.some(([known]) => known === codec)) return {};
  const reading = [...readings].find(([, known]) => known === codec)?.[0] ?? CUSTOM;
  return { [`howdah.${side}.type`]: reading };
}

/**
 * The codec of a file's keys or values: `given`, or else the one that its header calls for.
 * @throws `INVALID_ARGUMENT` if `given` is for another class; `UNSUPPORTED` for an unknown class.
 */
export function storedCodec<T>(header: SequenceFileHeader, side: Side, given?: Codec<T>): Codec<T> {
  const className = header[`${side}Class`];
  if (given && given.className !== className) {
    const problem = `Its ${side}s are ${className}, but the codec given is for ${given.className}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  const reading = header.metadata?.[`howdah.${side}.type`];
  const codec = given ?? (reading ? readings.get(reading) : knownClass(className)?.[0]);
  if (codec?.className === className) return codec as Codec<T>;
  throw new HowdahError(
    'UNSUPPORTED',
    `Its ${side}s are ${className}, written by a codec that is not built in. ` +
      `Give that codec: sequenceFileInput.with({ ${side}: codec }).`,
  );
}

/** A function that decodes one stored key or value, and throws `BAD_RECORD` if it is damaged. */
export function checkedReader<T>(codec: Codec<T>): (bytes: Uint8Array) => T {
  const { className } = codec;
  const sizeRule = knownClass(className)?.[1];
  return (bytes) => {
    if (sizeRule && sizeRule(bytes) !== bytes.length) {
      throw new HowdahError(
        'BAD_RECORD',
        `It is damaged: its class is ${className}, which needs ${sizeRule(bytes)} bytes here, but it has ${bytes.length}.`,
      );
    }
    try {
      return codec.read(bytes, 0, bytes.length);
    } catch (cause) {
      // A job's own codec is best explained by its own stack trace.
      if (!sizeRule) throw cause;
      const problem =
        codec === writables.text
          ? 'Its Text is not UTF-8. Read it as bytes, with the codec writables.textBytes.'
          : `It cannot be read as ${className}: ${messageOf(cause)}`;
      throw new HowdahError('BAD_RECORD', problem, { cause });
    }
  };
}

/** A function that prints a stored value as Java's `toString()` would, or else in hex. */
export function classPrinter(className: string): (bytes: Uint8Array, out: ByteWriter) => void {
  const known = knownClass(className)?.[0];
  if (!known) return (bytes, out) => writables.bytes.print(bytes, out);
  const codec: Codec<unknown> = known === writables.text ? writables.textBytes : known;
  const read = checkedReader(codec);
  if (codec === writables.null) return (_bytes, out) => out.writeUtf8('(null)');
  return (bytes, out) => codec.print(read(bytes), out);
}

function knownClass(className: string): (typeof knownClasses)[number] | undefined {
  return knownClasses.find(([codec]) => codec.className === className);
}
