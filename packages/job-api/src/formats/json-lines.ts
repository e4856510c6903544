import { HowdahError, messageOf } from '@howdah/contracts';
import { autoKey, autoValue, ByteWriter, LineBatch, readUtf8, type Codec } from '@howdah/io';
import { cannotStore, jsonName, tryPrintStored } from '@howdah/io/framework';
import { parse as parseLosslessly } from 'lossless-json';
import { lineOutput } from './line-output.js';
import { batchDecoder, lineOffset, openLines, readLineRecords } from './lines.js';
import type { OutputFormat } from './output-format.js';
import { canSplitText } from './text-file.js';
import { textFormat, type TextInput } from './text-format.js';

/** No integer with fewer digits is too large for a `number`. */
const LONG_DIGITS = /\d{16}/;
/** How deep a value is searched. The stack is not enough for every value that `JSON.parse` takes. */
const MAX_DEPTH = 100;
/** JSON has no NaN, so the word is replaced by this number, which no program writes. */
const NAN_AS_NUMBER = '0.0E+00000999';
const NOT_FINITE: Record<string, string> = { NaN: NAN_AS_NUMBER, Infinity: '1e999' };

/**
 * JSON Lines: each line's value, keyed by its byte offset. Blank lines are left out. An integer that
 * a `number` cannot hold exactly, such as a 64-bit id, is a `bigint`.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- As from JSON.parse.
export const jsonLinesInput: TextInput<number, any> = textFormat({
  isSplittable: canSplitText,
  async *read(input) {
    const { batches, encoding } = await openLines(input);
    const decode = batchDecoder(encoding);
    yield* readLineRecords(withoutBlanks(batches), lineOffset, (bytes, start, end, offset) =>
      parseLine(decode(bytes, start, end, offset)),
    );
  },
});

/**
 * JSON Lines: `{"key":...,"value":...}` for each pair, or the value alone when the key is `null`.
 * Bytes are written as the text that they hold. What JSON has no form for, such as NaN, is an error.
 */
export const jsonLinesOutput: OutputFormat = lineOutput(({ codecs }) => {
  const printKey = jsonPrinter(codecs.key);
  const printValue = jsonPrinter(codecs.value);
  return (key, value, out) => {
    if (key !== null) {
      out.writeUtf8('{"key":');
      printKey(key, out);
      out.writeUtf8(',"value":');
    }
    printValue(value, out);
    out.writeUtf8(key === null ? '\n' : '}\n');
  };
});

async function* withoutBlanks(batches: AsyncIterable<LineBatch>): AsyncGenerator<LineBatch, void> {
  for await (const { bytes, starts, ends, offsets } of batches) {
    const kept = new LineBatch(bytes);
    for (let i = 0; i < starts.length; i++) {
      let at = starts[i]!;
      while (at < ends[i]! && isSpace(bytes[at]!)) at++;
      if (at === ends[i]) continue;
      kept.starts.push(starts[i]!);
      kept.ends.push(ends[i]!);
      kept.offsets.push(offsets[i]!);
    }
    yield kept;
  }
}

/** JSON's white space. With a record delimiter, a record may hold line ends. */
function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === 0x09 || byte === 0x0a || byte === 0x0d;
}

function parseLine(line: string): unknown {
  try {
    const value: unknown = JSON.parse(line);
    return mayBeRounded(value) && LONG_DIGITS.test(line) ? parseExactly(line) : value;
  } catch (cause) {
    return parseLeniently(line, cause);
  }
}

/** Whether a parsed value may hold a number so large that it has lost digits. */
function mayBeRounded(value: unknown, depth = 0): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  if (depth > MAX_DEPTH) return true;
  if (Array.isArray(value)) return value.some((item) => mayBeRounded(item, depth + 1));
  for (const name in value) {
    if (mayBeRounded((value as Record<string, unknown>)[name], depth + 1)) return true;
  }
  return false;
}

/** Takes what Python writes for NaN and the infinities, and the byte order mark of a joined file. */
function parseLeniently(line: string, cause: unknown): unknown {
  const strict = line
    .replace(/^\uFEFF/, '')
    .replace(
      /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\w.])(?:NaN|Infinity)\b/g,
      (token) => NOT_FINITE[token] ?? token,
    );
  try {
    return parseExactly(strict);
  } catch {
    const remedy =
      "Each line must be one whole JSON value; `jq -c '.[]'` turns an array into such lines.";
    throw new HowdahError('BAD_RECORD', `It is not JSON (${messageOf(cause)}). ${remedy}`);
  }
}

function parseExactly(line: string): unknown {
  return parseLosslessly(line, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

function parseNumber(text: string): number | bigint {
  if (text.endsWith(NAN_AS_NUMBER)) return NaN;
  const value = Number(text);
  return !Number.isSafeInteger(value) && /^-?\d+$/.test(text) ? BigInt(text) : value;
}

/** A type of the job's own is written as the string that its codec prints. */
function jsonPrinter(codec: Codec<unknown>): (value: unknown, out: ByteWriter) => void {
  const isAuto = codec === autoKey || codec === autoValue;
  const scratch = new ByteWriter();
  return (value, out) => {
    if (value === null) return out.writeUtf8('null');
    scratch.length = 0;
    if (!isAuto && typeof value === 'object') {
      codec.print(value, scratch);
      return out.writeUtf8(json(scratch.written()));
    }
    // Writing it with the codec refuses what JSON would silently drop.
    codec.write(value, scratch);
    if (typeof value === 'object' && tryPrintStored(scratch, codec === autoKey, out)) return;
    out.writeUtf8(json(isAuto ? codec.read(scratch.bytes, 0, scratch.length) : value));
  };
}

function json(value: unknown): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') return jsonNumber(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof Uint8Array) return JSON.stringify(textOf(value));
  if (Array.isArray(value)) return `[${value.map(json).join(',')}]`;
  if (value instanceof Set) return json([...value]);
  const entries = value instanceof Map ? namedEntries(value) : Object.entries(value);
  return `{${entries.map(([name, item]) => `${json(name)}:${json(item)}`)}}`;
}

/** A `Map` is written as an object, whose names can only be strings. */
function namedEntries(map: Map<unknown, unknown>): [string, unknown][] {
  const entries = [...map].map(([key, item]): [string, unknown] => [jsonName(key), item]);
  if (new Map(entries).size === map.size) return entries;
  throw cannotStore(map, 'two of its keys would be one name in JSON, so emit [...map] instead');
}

function jsonNumber(value: number): string {
  if (!Number.isFinite(value))
    throw cannotStore(value, 'JSON has no such number, so emit null or a string');
  if (Object.is(value, -0)) return '-0';
  // Written out in full, it would be read back as an exact integer.
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

function textOf(bytes: Uint8Array): string {
  try {
    return readUtf8(bytes);
  } catch {
    throw cannotStore(
      bytes,
      'JSON holds only bytes that are UTF-8, so emit these in hex or base64',
    );
  }
}
