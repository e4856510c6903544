import { HowdahError } from '@howdah/contracts';
import { decode, Encoder, ExtData, ExtensionCodec } from '@msgpack/msgpack';

/** The values that MessagePack would change in silence travel as text, under these tags. */
const WIDE_BIGINT = 1;
const ODD_TEXT = 2;

const encoder = new Encoder({ useBigInt64: true, ignoreUndefined: true });
const extensionCodec = new ExtensionCodec();
for (const [type, parse] of [
  [WIDE_BIGINT, BigInt],
  [ODD_TEXT, JSON.parse],
] as const) {
  const decode = (data: Uint8Array): unknown => parse(new TextDecoder().decode(data));
  extensionCodec.register({ type, encode: () => null, decode });
}

/**
 * A value as MessagePack.
 * @throws `INVALID_ARGUMENT` for a value that would not arrive as it is.
 */
export function pack(value: unknown): Uint8Array {
  return encoder.encode(packable(value));
}

/** The value in a frame of MessagePack. */
export function unpack(frame: Uint8Array): unknown {
  // Room for an array is made before its items are read, so five bytes could ask for 256 MB.
  return decode(frame, { useBigInt64: true, extensionCodec, maxArrayLength: frame.length });
}

/** Whether `value` is an object that is nothing but its properties. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function packable(value: unknown): unknown {
  switch (typeof value) {
    case 'undefined':
    case 'boolean':
    case 'number':
      return value;
    case 'bigint':
      return BigInt.asIntN(64, value) === value ? value : tagged(WIDE_BIGINT, String(value));
    case 'string':
      return survivesUtf8(value) ? value : tagged(ODD_TEXT, JSON.stringify(value));
  }
  if (value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(packable);
  if (!isRecord(value)) throw unsendable(Object.prototype.toString.call(value));
  const record: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    if (key === '__proto__' || !survivesUtf8(key))
      throw unsendable(`the key ${JSON.stringify(key)}`);
    record[key] = packable(value[key]);
  }
  return record;
}

/** An encoder replaces half a surrogate pair, and a decoder drops a leading byte order mark. */
function survivesUtf8(text: string): boolean {
  return text.isWellFormed() && !text.startsWith('\ufeff');
}

function tagged(type: number, text: string): ExtData {
  return new ExtData(type, new TextEncoder().encode(text));
}

function unsendable(what: string): HowdahError {
  const wayOut = "Use JSON's types, bigints and Uint8Arrays.";
  return new HowdahError('INVALID_ARGUMENT', `A message cannot hold ${what}. ${wayOut}`);
}
