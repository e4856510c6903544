import type { ByteWriter } from '../byte-writer.js';
import { vintSize, writeVInt } from '../vint.js';
import { Tag } from '../codecs/auto-encoding.js';
import { autoKey, autoValue } from '../codecs/auto.js';
import type { Codec } from '../codecs/codec.js';
import { writables } from '../codecs/writables.js';

/**
 * How a codec stores bytes or text as they are, after a header. Knowing that, a job with no map or
 * no reduce can move them without making a value of them.
 */
export interface Framing {
  /** Adds what comes before a `Uint8Array` of that length. It is absent if the codec takes none. */
  readonly writeHeader?: (sizeBytes: number, out: ByteWriter) => void;
  /** Where the bytes that `print` would add start in a stored value, or -1 if they are not there. */
  readonly textStart: (bytes: Uint8Array, start: number) => number;
}

const afterLength: Framing['textStart'] = (bytes, start) => start + vintSize(bytes, start);

const tagged: Framing = {
  writeHeader: (_sizeBytes, out) => out.writeByte(Tag.Bytes),
  textStart: (bytes, start) =>
    bytes[start] === Tag.String || bytes[start] === Tag.Bytes ? start + 1 : -1,
};

// Not a member of `Codec`: one that is spread from these may write and print in its own way.
const framings = new Map<Codec<unknown>, Framing>([
  [writables.textBytes, { writeHeader: writeVInt, textStart: afterLength }],
  [writables.text, { textStart: afterLength }],
  [autoKey, tagged],
  [autoValue, tagged],
]);

/** A codec's framing. It is known only for Howdah's own codecs. */
export function framingOf(codec: Codec<unknown>): Framing {
  return framings.get(codec) ?? { textStart: () => -1 };
}
