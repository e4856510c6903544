import { utf8 } from '@howdah/io';
import { readJobSettings } from '../settings.js';
import { lineOutput } from './line-output.js';
import type { OutputFormat } from './output-format.js';

const LF = 0x0a;

/**
 * Hadoop's `TextOutputFormat`: key, tab, value and LF, in UTF-8. A `null` key or value is left out,
 * with its tab. Strings and bytes are written as they are, and arrays and objects as JSON.
 */
export const textOutput: OutputFormat = lineOutput(({ conf, codecs }) => {
  const separator = utf8(readJobSettings(conf).outputSeparator);
  return (key, value, out) => {
    if (key !== null) codecs.key.print(key, out);
    if (key !== null && value !== null) out.writeRange(separator, 0, separator.length);
    if (value !== null) codecs.value.print(value, out);
    if (key !== null || value !== null) out.writeByte(LF);
  };
});
