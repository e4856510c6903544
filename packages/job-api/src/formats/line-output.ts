import type { Configuration, FileWriter } from '@howdah/contracts';
import {
  ByteWriter,
  compressionNamed,
  type ByteSlice,
  type Compressor,
  type WritableCompressionCodec,
} from '@howdah/io';
import type { OutputFormat, RecordWriter, TaskOutput } from './output-format.js';
import { readFormatSettings } from './settings.js';

const FLUSH_BYTES = 1024 * 1024;

/** Adds the text of one pair, with its line end. */
export type PairPrinter = (key: unknown, value: unknown, out: ByteWriter) => void;

/** As a {@link PairPrinter}, for a pair that is still serialised. It returns `false` if it cannot print that pair. */
export type StoredPrinter = (key: ByteSlice, value: ByteSlice, out: ByteWriter) => boolean;

/**
 * The codec that the job's output is to be compressed with, if any.
 * @throws `UNSUPPORTED` for one that cannot be written.
 */
export function outputCompression(conf: Configuration): WritableCompressionCodec | undefined {
  const { compressOutput, outputCodec } = readFormatSettings(conf);
  return compressOutput ? compressionNamed(outputCodec, 'write') : undefined;
}

/** A format that prints pairs to one file, which is compressed and named as the job asks. */
export function lineOutput(
  printerFor: (output: TaskOutput) => PairPrinter,
  storedPrinterFor?: (output: TaskOutput) => StoredPrinter,
): OutputFormat {
  return {
    check: (conf) => void outputCompression(conf),
    async open(output) {
      const print = printerFor(output);
      const codec = outputCompression(output.conf);
      const file = await output.create(output.name + (codec?.extension ?? ''));
      return new LineWriter(
        file,
        output.codecs,
        print,
        storedPrinterFor?.(output),
        codec?.compressor(),
      );
    },
  };
}

class LineWriter implements RecordWriter {
  private readonly lines = new ByteWriter();

  constructor(
    private readonly file: FileWriter,
    private readonly codecs: TaskOutput['codecs'],
    private readonly print: PairPrinter,
    private readonly printStored?: StoredPrinter,
    private readonly compressor?: Compressor,
  ) {}

  get isFull(): boolean {
    return this.lines.length >= FLUSH_BYTES;
  }

  collect(key: unknown, value: unknown): void {
    this.print(key, value, this.lines);
  }

  collectStored(key: ByteSlice, value: ByteSlice): void {
    if (this.printStored?.(key, value, this.lines)) return;
    this.collect(
      this.codecs.key.read(key.bytes, key.start, key.end),
      this.codecs.value.read(value.bytes, value.start, value.end),
    );
  }

  async drain(): Promise<void> {
    const text = this.lines.written();
    await this.file.write(this.compressor?.push(text) ?? text);
    this.lines.length = 0;
  }

  async close(): Promise<void> {
    await this.drain();
    if (this.compressor) await this.file.write(this.compressor.finish());
    await this.file.close();
  }
}
