import {
  readSettings,
  settingTypes,
  type Configuration,
  type Setting,
  type SettingValues,
} from '@howdah/contracts';
import { csvSettings } from './csv/settings.js';

const { integer, size, boolean, text, oneOf } = settingTypes;

/** The keys of the input and output formats. Each job may set them for itself. */
export const formatSettings = {
  inputFormat: {
    keys: [
      'mapred.input.format.class',
      'mapreduce.job.inputformat.class',
      'mapreduce.inputformat.class',
    ],
    type: text,
    default: undefined,
    description: "An input format by its class name, in place of the job's own.",
  },
  outputFormat: {
    keys: [
      'mapred.output.format.class',
      'mapreduce.job.outputformat.class',
      'mapreduce.outputformat.class',
    ],
    type: text,
    default: undefined,
    description: "An output format by its class name, in place of the job's own.",
  },
  encoding: {
    keys: ['howdah.input.encoding'],
    type: text,
    default: 'utf-8',
    description:
      'The encoding of text input, and any `INPUT=label` after commas. `--encoding` sets it.',
  },
  maxLineBytes: {
    keys: ['mapred.linerecordreader.maxlength', 'mapreduce.input.linerecordreader.line.maxlength'],
    type: size(1),
    default: undefined,
    description: 'Longer lines are skipped and reported. By default none is skipped.',
  },
  inputSeparator: {
    keys: [
      'key.value.separator.in.input.line',
      'mapreduce.input.keyvaluelinerecordreader.key.value.separator',
    ],
    type: settingTypes.separator,
    default: '\t',
    description: 'The separator between key and value in key-value text input.',
  },
  outputSeparator: {
    keys: ['mapred.textoutputformat.separator', 'mapreduce.output.textoutputformat.separator'],
    type: settingTypes.separator,
    default: '\t',
    description: 'The separator between key and value in text output.',
  },
  recordDelimiter: {
    keys: ['textinputformat.record.delimiter'],
    type: settingTypes.separator,
    default: undefined,
    description: 'What ends each record of text or JSON Lines input, in place of LF, CR and CRLF.',
  },
  linesPerMap: {
    keys: ['mapred.line.input.format.linespermap', 'mapreduce.input.lineinputformat.linespermap'],
    type: integer(1),
    default: 1,
    description: 'How many lines each map gets from N-line input.',
  },
  compressOutput: {
    keys: ['mapred.output.compress', 'mapreduce.output.fileoutputformat.compress'],
    type: boolean,
    default: false,
    description: "Whether the job's output is compressed.",
  },
  outputCodec: {
    keys: ['mapred.output.compression.codec', 'mapreduce.output.fileoutputformat.compress.codec'],
    type: text,
    default: 'deflate',
    description:
      "With what: `deflate`, `gzip` or `snappy`, or Hadoop's class name for one of them.",
  },
  outputCompressionType: {
    keys: ['mapred.output.compression.type', 'mapreduce.output.fileoutputformat.compress.type'],
    type: oneOf(['NONE', 'RECORD', 'BLOCK']),
    default: 'RECORD',
    description: 'Whether a compressed SequenceFile packs each value, or blocks of records.',
  },
  sequenceBlockBytes: {
    keys: ['io.seqfile.compress.blocksize'],
    type: size(1, 16 * 1024 * 1024),
    default: 1_000_000,
    description: 'The size of such a block before it is packed.',
  },
  indexInterval: {
    keys: ['io.map.index.interval'],
    type: integer(1),
    default: 128,
    description: "How many records there are to an entry of a MapFile's index.",
  },
  ...csvSettings,
} as const satisfies Record<string, Setting<unknown>>;

/** Reads and checks the formats' settings. */
export function readFormatSettings(conf: Configuration): SettingValues<typeof formatSettings> {
  return readSettings(formatSettings, conf);
}
