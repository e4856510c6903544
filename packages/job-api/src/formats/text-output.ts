import { utf8 } from '@howdah/io';
import { framingOf } from '@howdah/io/framework';
import { readFormatSettings } from './settings.js';
import { lineOutput, type PairPrinter, type StoredPrinter } from './line-output.js';
import type { OutputFormat, TaskOutput } from './output-format.js';

const LF = 0x0a;

/**
 * Hadoop's `TextOutputFormat`: key, tab, value and LF, in UTF-8. A `null` key or value is left out,
 * with its tab. Strings and bytes are written as they are, and arrays and objects as JSON.
 */
export const textOutput: OutputFormat = lineOutput(pairPrinter, storedPrinter);

function pairPrinter({ conf, codecs }: TaskOutput): PairPrinter {
  const separator = utf8(readFormatSettings(conf).outputSeparator);
  return (key, value, out) => {
    if (key !== null) codecs.key.print(key, out);
    if (key !== null && value !== null) out.writeRange(separator, 0, separator.length);
    if (value !== null) codecs.value.print(value, out);
    if (key !== null || value !== null) out.writeByte(LF);
  };
}

function storedPrinter({ conf, codecs }: TaskOutput): StoredPrinter {
  const separator = utf8(readFormatSettings(conf).outputSeparator);
  const keys = framingOf(codecs.key);
  const values = framingOf(codecs.value);
  return (key, value, out) => {
    const keyStart = keys.textStart(key.bytes, key.start);
    const valueStart = values.textStart(value.bytes, value.start);
    if (keyStart < 0 || valueStart < 0) return false;
    out.writeWords(key.view, keyStart, key.end);
    out.writeRange(separator, 0, separator.length);
    out.writeWords(value.view, valueStart, value.end);
    out.writeByte(LF);
    return true;
  };
}
