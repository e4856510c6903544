/*
 * A value travels as one line of JSON, followed by the bytes of its `Uint8Array`s in their order:
 *
 *   {"offset":512,"data":"$b3","total":"$n12","left":"$xInfinity","name":"$$HOME"} LF 01 02 03
 *
 * A value that JSON lacks is written as a string with a mark and a tag. Text that starts with the mark
 * gets a second one. An array needs only its length, since both ends walk a value in the same order.
 * JSON is built into the engine, so it is fast from a process's first message on.
 */
import { HowdahError } from '@howdah/contracts';

const MARK = '$';
const BYTES = 'b';
const BIGINT = 'n';
const NOT_FINITE = 'x';
const LF = 0x0a;
/** The most bytes of UTF-8 that one UTF-16 unit of the JSON can need. */
const MAX_BYTES_PER_CHARACTER = 3;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * A value as bytes.
 * @throws `INVALID_ARGUMENT` for a value that would not arrive as it is.
 */
export function pack(value: unknown): Uint8Array {
  const arrays: Uint8Array[] = [];
  const line = `${JSON.stringify(toJson(value, arrays))}\n`;
  const arrayBytes = arrays.reduce((sum, { length }) => sum + length, 0);
  const frame = new Uint8Array(MAX_BYTES_PER_CHARACTER * line.length + arrayBytes);
  let end = encoder.encodeInto(line, frame).written;
  for (const array of arrays) {
    frame.set(array, end);
    end += array.length;
  }
  return frame.subarray(0, end);
}

/** The value in a frame. Its arrays are views of the frame. Throws if it is malformed. */
export function unpack(frame: Uint8Array): unknown {
  let end = frame.indexOf(LF) + 1;
  function takeBytes(length: number): Uint8Array {
    if (!Number.isInteger(length) || length < 0) {
      throw new RangeError(
        `A length in the message must be a whole number of bytes, but is ${length}.`,
      );
    }
    end += length;
    return frame.subarray(end - length, end);
  }
  const value = fromJson(JSON.parse(decoder.decode(frame.subarray(0, end))), takeBytes);
  if (end !== frame.length) throw new RangeError("The arrays' lengths do not fit the frame.");
  return value;
}

/** Whether `value` is an object that is plain data: not an array, a `Map`, a `Date` or the like. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/**
 * `value` in a form that JSON can hold. Only the objects that must change are copied. The arrays that
 * it leaves out are added to `arrays`.
 */
function toJson(value: unknown, arrays: Uint8Array[]): unknown {
  switch (typeof value) {
    case 'undefined':
    case 'boolean':
      return value;
    case 'number':
      return Number.isFinite(value) ? value : MARK + NOT_FINITE + value;
    case 'bigint':
      return MARK + BIGINT + value;
    case 'string':
      return value[0] === MARK ? MARK + value : value;
  }
  if (value === null) return value;
  if (value instanceof Uint8Array) {
    arrays.push(value);
    return MARK + BYTES + value.length;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => toJson(item, arrays));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  // An instance of a class is always copied, since JSON would call its `toJSON`.
  const fields = isPlainObject(value) ? value : fieldsOf(value);
  let record = fields;
  for (const key in fields) {
    checkKey(key);
    const field = fields[key];
    const json = toJson(field, arrays);
    if (json === field) continue;
    if (record === value) record = { ...fields };
    record[key] = json;
  }
  return record;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.getPrototypeOf(value) === Object.prototype;
}

function fieldsOf(value: unknown): Record<string, unknown> {
  if (isRecord(value)) return { ...value };
  throw cannotHold(Object.prototype.toString.call(value));
}

/** Undoes {@link toJson}. It changes `json` in place. */
function fromJson(json: unknown, takeBytes: (length: number) => Uint8Array): unknown {
  if (typeof json === 'string' && json[0] === MARK) {
    switch (json[1]) {
      case MARK:
        return json.slice(1);
      case BYTES:
        return takeBytes(Number(json.slice(2)));
      case BIGINT:
        return BigInt(json.slice(2));
      case NOT_FINITE:
        return Number(json.slice(2));
    }
    throw new RangeError(`A value in the message has the unknown tag "${json[1] ?? ''}".`);
  }
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => fromJson(item, takeBytes));
  const record = json as Record<string, unknown>;
  for (const key in record) {
    checkKey(key);
    const field = record[key];
    const value = fromJson(field, takeBytes);
    if (value !== field) record[key] = value;
  }
  return record;
}

function checkKey(key: string): void {
  // Code that copied that property would change the copy's prototype.
  if (key === '__proto__') throw cannotHold('the key "__proto__"');
}

function cannotHold(what: string): HowdahError {
  const wayOut = "Use JSON's types, bigints and Uint8Arrays.";
  return new HowdahError('INVALID_ARGUMENT', `A message cannot hold ${what}. ${wayOut}`);
}
