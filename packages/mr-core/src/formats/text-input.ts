import type { Configuration } from '@howdah/contracts';
import { cloneBytes, utf8 } from '@howdah/io';
import { readJobSettings } from '../settings.js';
import type { InputFormat } from './input-format.js';
import {
  canSplitLines,
  lineDecoder,
  lineOffset,
  linesOf,
  readLineRecords,
  type LineField,
} from './lines.js';

/** Hadoop's `TextInputFormat`: each line, keyed by its byte offset. */
export const textInput: InputFormat<number, string> = linesByOffset(lineDecoder);

/** As {@link textInput}, but a line is bytes, which need not be text in any encoding. */
export const bytesInput: InputFormat<number, Uint8Array> = linesByOffset(() => cloneBytes);

/**
 * Hadoop's `KeyValueTextInputFormat`: each line, cut at its first tab. A line with no tab is a key
 * with an empty value.
 */
export const keyValueTextInput: InputFormat<string, string> = keyValueLines(lineDecoder);

/** As {@link keyValueTextInput}, but in bytes, which need not be text in any encoding. */
export const keyValueBytesInput: InputFormat<Uint8Array, Uint8Array> = keyValueLines(
  () => cloneBytes,
);

function linesByOffset<T>(fieldFor: (conf: Configuration) => LineField<T>): InputFormat<number, T> {
  return {
    isSplittable: canSplitLines,
    read: (input) => readLineRecords(linesOf(input), lineOffset, fieldFor(input.conf)),
  };
}

function keyValueLines<T>(fieldFor: (conf: Configuration) => LineField<T>): InputFormat<T, T> {
  return {
    isSplittable: canSplitLines,
    read(input) {
      const field = fieldFor(input.conf);
      const separator = utf8(readJobSettings(input.conf).inputSeparator);
      return readLineRecords(
        linesOf(input),
        (bytes, start, end, offset) =>
          field(bytes, start, find(separator, bytes, start, end), offset),
        (bytes, start, end, offset) => {
          const valueStart = find(separator, bytes, start, end) + separator.length;
          return field(bytes, Math.min(valueStart, end), end, offset);
        },
      );
    },
  };
}

/** Where `needle` first starts in a range, or else the range's end. */
function find(needle: Uint8Array, bytes: Uint8Array, start: number, end: number): number {
  for (let at = start; at + needle.length <= end; at++) {
    let matched = 0;
    while (matched < needle.length && bytes[at + matched] === needle[matched]) matched++;
    if (matched === needle.length) return at;
  }
  return end;
}
