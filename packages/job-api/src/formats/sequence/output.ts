import type { Configuration } from '@howdah/contracts';
import {
  ByteWriter,
  MapFileWriter,
  SequenceFileWriter,
  type RawComparator,
  type RawRecordWriter,
  type SequenceFileOptions,
} from '@howdah/io';
import { codecMetadata } from '@howdah/io/framework';
import { outputCompression } from '../line-output.js';
import type { OutputFormat, RecordWriter, TaskOutput } from '../output-format.js';
import { readFormatSettings } from '../settings.js';
import { ClassChoice } from './class-choice.js';

/** How much output is looked at before its classes are chosen. */
const SAMPLE_BYTES = 1024 * 1024;

/** Starts writing, into files that already exist, once the header is known. */
type Start = (options: SequenceFileOptions, order: RawComparator) => RawRecordWriter;

/**
 * Hadoop's `SequenceFileOutputFormat`. Where a job declares no codec, the first MiB of each part
 * chooses a Writable: `Text` for strings, `LongWritable` for whole numbers, `DoubleWritable` for
 * other numbers, and so on. A later value that does not fit is an error. Arrays, objects and mixed
 * types are stored in Howdah's own classes.
 */
export const sequenceFileOutput: OutputFormat = storedAs(sequenceFile, { isExact: false });

/**
 * As {@link sequenceFileOutput}, but always with the job's own codecs. It takes every value that they
 * do, and `sequenceFileInput` gives each back as they would. It suits files that one job writes for
 * the next.
 */
export const exactSequenceFileOutput: OutputFormat = storedAs(sequenceFile, { isExact: true });

/**
 * Hadoop's `MapFileOutputFormat`: as {@link sequenceFileOutput}, but each part is a folder with an
 * index, in which `MapFileReader` finds a key. The keys must come in order.
 */
export const mapFileOutput: OutputFormat = storedAs(mapFile, { isExact: false });

async function sequenceFile({ name, create }: TaskOutput): Promise<Start> {
  const file = await create(name);
  return (options) => new SequenceFileWriter(file, options);
}

async function mapFile({ name, conf, create }: TaskOutput): Promise<Start> {
  const files = { data: await create(`${name}/data`), index: await create(`${name}/index`) };
  const { indexInterval } = readFormatSettings(conf);
  return (options, order) => new MapFileWriter(files, { ...options, order, indexInterval });
}

function storedAs(
  createFiles: (output: TaskOutput) => Promise<Start>,
  { isExact }: { readonly isExact: boolean },
): OutputFormat {
  return {
    check: (conf) => void layoutOf(conf),
    async open(output) {
      const layout = layoutOf(output.conf);
      const start = await createFiles(output);
      const keys = new ClassChoice('key', output.codecs.key, !isExact);
      const values = new ClassChoice('value', output.codecs.value, !isExact);
      // A declared Writable means just what it means in Hadoop, unless the file is to be exact.
      const metadata = (side: 'key' | 'value', { codec, given }: ClassChoice): object =>
        isExact || codec !== given ? codecMetadata(side, codec) : {};
      return new PairWriter(keys, values, () => {
        const header = {
          keyClass: keys.codec.className,
          valueClass: values.codec.className,
          metadata: { ...metadata('key', keys), ...metadata('value', values) },
        };
        return start({ ...header, ...layout }, keys.codec.order);
      });
    },
  };
}

function layoutOf(conf: Configuration): Pick<SequenceFileOptions, 'compression' | 'blockBytes'> {
  const { outputCompressionType: type, sequenceBlockBytes: blockBytes } = readFormatSettings(conf);
  if (type === 'NONE') return {};
  const codec = outputCompression(conf);
  return { compression: codec && { type, codec }, blockBytes };
}

/** Serialises pairs. Until their classes are chosen, it holds them in the job's own codecs. */
class PairWriter implements RecordWriter {
  private writer: RawRecordWriter | undefined;
  private sample = new ByteWriter();
  /** Where each key and each value of the sample ends. */
  private sampleEnds: number[] = [];

  constructor(
    private readonly keys: ClassChoice,
    private readonly values: ClassChoice,
    private readonly start: () => RawRecordWriter,
  ) {}

  get isFull(): boolean {
    return this.writer?.isFull ?? false;
  }

  collect(key: unknown, value: unknown): void {
    if (this.writer) this.writer.append(this.keys.serialise(key), this.values.serialise(value));
    else this.hold(key, value);
  }

  async drain(): Promise<void> {
    await this.writer?.drain();
  }

  async close(): Promise<void> {
    await (this.writer ?? this.startWriter()).close();
  }

  private hold(key: unknown, value: unknown): void {
    const { keys, values, sample, sampleEnds } = this;
    keys.given.write(key, sample);
    sampleEnds.push(sample.length);
    values.given.write(value, sample);
    sampleEnds.push(sample.length);
    keys.see(key);
    values.see(value);
    if (sample.length >= SAMPLE_BYTES || (keys.isFinal && values.isFinal)) this.startWriter();
  }

  private startWriter(): RawRecordWriter {
    const { keys, values, sample, sampleEnds: ends } = this;
    const writer = (this.writer = this.start());
    for (let i = 0; i < ends.length; i += 2) {
      const key = sample.bytes.subarray(ends[i - 1] ?? 0, ends[i]);
      const value = sample.bytes.subarray(ends[i], ends[i + 1]);
      writer.append(keys.convert(key), values.convert(value));
    }
    this.sample = new ByteWriter();
    this.sampleEnds = [];
    return writer;
  }
}
