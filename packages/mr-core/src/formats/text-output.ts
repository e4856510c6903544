import type { FileWriter } from '@howdah/contracts';
import { ByteWriter, utf8 } from '@howdah/io';
import { readJobSettings } from '../settings.js';
import type { OutputFormat, RecordWriter, TaskOutput } from './output-format.js';

const LF = 0x0a;
const FLUSH_BYTES = 1024 * 1024;

/**
 * Hadoop's `TextOutputFormat`: key, tab, value and LF, in UTF-8. A `null` key or value is left out,
 * with its tab. Strings and bytes are written as they are, and arrays and objects as JSON.
 */
export const textOutput: OutputFormat = {
  async open({ name, conf, codecs, create }) {
    return new LineWriter(await create(name), codecs, utf8(readJobSettings(conf).outputSeparator));
  },
};

class LineWriter implements RecordWriter {
  private readonly lines = new ByteWriter();

  constructor(
    private readonly file: FileWriter,
    private readonly codecs: TaskOutput['codecs'],
    private readonly separator: Uint8Array,
  ) {}

  get isFull(): boolean {
    return this.lines.length >= FLUSH_BYTES;
  }

  collect(key: unknown, value: unknown): void {
    const { lines, codecs, separator } = this;
    if (key !== null) codecs.key.print(key, lines);
    if (key !== null && value !== null) lines.writeRange(separator, 0, separator.length);
    if (value !== null) codecs.value.print(value, lines);
    if (key !== null || value !== null) lines.writeByte(LF);
  }

  async drain(): Promise<void> {
    await this.file.write(this.lines.written());
    this.lines.length = 0;
  }

  async close(): Promise<void> {
    await this.drain();
    await this.file.close();
  }
}
