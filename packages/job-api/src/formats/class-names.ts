/* Formats by the names of Hadoop's classes, so that its command lines work unchanged. */
import { HowdahError, type Configuration } from '@howdah/contracts';
import { csvInput, tsvInput } from './csv/input.js';
import { csvOutput, tsvOutput } from './csv/output.js';
import type { InputFormat } from './input-format.js';
import { jsonLinesInput, jsonLinesOutput } from './json-lines.js';
import { nLineBytesInput, nLineInput } from './n-line-input.js';
import { nullOutput } from './null-output.js';
import type { OutputFormat } from './output-format.js';
import {
  sequenceFileAsBinaryInput,
  sequenceFileAsBytesInput,
  sequenceFileAsTextInput,
  sequenceFileInput,
} from './sequence/input.js';
import { mapFileOutput, sequenceFileOutput } from './sequence/output.js';
import { readFormatSettings } from './settings.js';
import { bytesInput, keyValueBytesInput, keyValueTextInput, textInput } from './text-input.js';
import { textOutput } from './text-output.js';

type AnyInput = InputFormat<unknown, unknown>;

/** The old API's packages and the new one's. */
const HADOOP_PACKAGE = /^org\.apache\.hadoop\.(mapred(\.lib)?|mapreduce\.lib\.(input|output))\./;

/** Each class, and its form that never decodes text. */
const inputs: Record<string, readonly [AnyInput, bytes?: AnyInput]> = {
  TextInputFormat: [textInput, bytesInput],
  KeyValueTextInputFormat: [keyValueTextInput, keyValueBytesInput],
  NLineInputFormat: [nLineInput, nLineBytesInput],
  SequenceFileInputFormat: [sequenceFileInput, sequenceFileAsBytesInput],
  SequenceFileAsTextInputFormat: [sequenceFileAsTextInput, sequenceFileAsBytesInput],
  SequenceFileAsBinaryInputFormat: [sequenceFileAsBinaryInput, sequenceFileAsBinaryInput],
  JsonLinesInputFormat: [jsonLinesInput, bytesInput],
  CsvInputFormat: [csvInput],
  TsvInputFormat: [tsvInput],
};

const outputs: Record<string, OutputFormat> = {
  TextOutputFormat: textOutput,
  SequenceFileOutputFormat: sequenceFileOutput,
  MapFileOutputFormat: mapFileOutput,
  NullOutputFormat: nullOutput,
  JsonLinesOutputFormat: jsonLinesOutput,
  CsvOutputFormat: csvOutput,
  TsvOutputFormat: tsvOutput,
};

/**
 * The format that `mapred.input.format.class` names, if it is set. With `bytes`, text is never
 * decoded: each value is a `Uint8Array`, and each key is one too, or a line's offset.
 * @throws `INVALID_ARGUMENT` for an unknown class, or one that has no such form.
 */
export function configuredInput(
  conf: Configuration,
  { bytes = false }: { readonly bytes?: boolean } = {},
): InputFormat<unknown, unknown> | undefined {
  const { inputFormat: className } = readFormatSettings(conf);
  if (className === undefined) return undefined;
  const format = lookUp(inputs, 'input', className)[bytes ? 1 : 0];
  if (format) return format;
  const problem = `${className} gives fields, which cannot be passed on as lines.`;
  throw new HowdahError(
    'INVALID_ARGUMENT',
    `${problem} Use TextInputFormat, and parse them there.`,
  );
}

/**
 * The format that `mapred.output.format.class` names, if it is set.
 * @throws `INVALID_ARGUMENT` for an unknown class.
 */
export function configuredOutput(conf: Configuration): OutputFormat | undefined {
  const { outputFormat: className } = readFormatSettings(conf);
  return className === undefined ? undefined : lookUp(outputs, 'output', className);
}

function lookUp<T>(table: Record<string, T>, kind: string, className: string): T {
  const name = className.replace(HADOOP_PACKAGE, '');
  const found = Object.hasOwn(table, name) ? table[name] : undefined;
  if (found) return found;
  const known = `The choices, with or without Hadoop's package, are: ${Object.keys(table).join(', ')}.`;
  throw new HowdahError(
    'INVALID_ARGUMENT',
    `Howdah has no ${kind} format "${className}". ${known}`,
  );
}
