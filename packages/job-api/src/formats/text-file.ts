import { HowdahError, type Configuration } from '@howdah/contracts';
import { compressionOf } from '@howdah/io';
import {
  markedEncoding,
  markedEncodingOfBytes,
  openContent,
  toUtf8,
  wideEncodingByZeros,
} from '@howdah/io/framework';
import { declaredEncoding } from './encodings.js';
import type { InputFile } from './input-format.js';
import { readFormatSettings } from './settings.js';

/** How a format reads its files. */
export interface ReadMode {
  /** Whether its lines are bytes, which need not be text at all. */
  readonly givesBytes?: boolean;
}

/** A file, and how it is read. */
export type TextSource = InputFile & ReadMode;

/** A file of text, which may be compressed and in any encoding. */
export class TextFile {
  /** Whether it can be read from the middle. If not, its offsets are those of its content. */
  readonly isSplittable: boolean;
  /** The encoding of its content, in which an ASCII byte can be looked for. */
  readonly encoding: string;

  private constructor(
    private readonly file: TextSource,
    private readonly storedEncoding: string,
  ) {
    this.encoding = isConverted(storedEncoding, file.conf) ? 'utf-8' : storedEncoding;
    this.isSplittable = canSplit(file.path, storedEncoding, file.conf);
  }

  /**
   * Looks at the top of a file, where a byte order mark overrides the encoding that was named.
   * @throws `CORRUPT_DATA` if it is not text; `BAD_RECORD` if it is clearly in another encoding.
   */
  static async inspect(this: void, file: TextSource): Promise<TextFile> {
    const content = await openContent(file.path, file.bytesFrom(0));
    await content.close();
    return new TextFile(file, encodingOf(file, content.head));
  }

  /** As {@link inspect}, and gives its content from the same read. The caller must loop over that. */
  static async open(file: TextSource): Promise<[TextFile, content: AsyncIterable<Uint8Array>]> {
    const content = await openContent(file.path, file.bytesFrom(0));
    try {
      const text = new TextFile(file, encodingOf(file, content.head));
      return [text, text.converted(content)];
    } catch (error) {
      await content.close();
      throw error;
    }
  }

  /** For a split past the first. The top is on another node, so it is read only if it may matter. */
  static async ofLaterSplit(file: TextSource): Promise<TextFile> {
    const isUtf8 = declaredEncoding(file, file.conf) === 'utf-8';
    return isUtf8 ? new TextFile(file, 'utf-8') : TextFile.inspect(file);
  }

  /** Its content from `offset` on. */
  async *contentFrom(offset: number): AsyncGenerator<Uint8Array, void> {
    const { path, bytesFrom } = this.file;
    if (this.isSplittable) return yield* bytesFrom(offset);
    let left = offset;
    for await (const chunk of this.converted(await openContent(path, bytesFrom(0)))) {
      if (left < chunk.length) yield chunk.subarray(left);
      left = Math.max(0, left - chunk.length);
    }
  }

  private converted(content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    return this.encoding === this.storedEncoding ? content : toUtf8(content, this.storedEncoding);
  }
}

/** Whether lines can be found from the middle of a file, judging by its name and `conf`. */
export function canSplitText(path: string, conf: Configuration): boolean {
  return canSplit(path, declaredEncoding({ path }, conf), conf);
}

function canSplit(path: string, encoding: string, conf: Configuration): boolean {
  return !isConverted(encoding, conf) && !compressionOf(path);
}

/**
 * Whether a file is turned into UTF-8 before it is cut. In UTF-16 and ISO-2022-JP an ASCII byte may be
 * half of another letter, and a record delimiter is looked for as UTF-8.
 */
function isConverted(encoding: string, conf: Configuration): boolean {
  const hasDelimiter = readFormatSettings(conf).recordDelimiter !== undefined;
  return /^(utf-16|iso-2022)/.test(encoding) || (hasDelimiter && encoding !== 'utf-8');
}

function encodingOf(file: TextSource, head: Uint8Array): string {
  const declared = declaredEncoding(file, file.conf);
  const marked =
    file.givesBytes && declared === 'utf-8' ? markedEncodingOfBytes(head) : markedEncoding(head);
  const encoding = marked ?? declared;
  const wide = wideEncodingByZeros(head);
  if (wide === 'utf-32') {
    throw new HowdahError(
      'BAD_RECORD',
      'It seems to be in UTF-32, which Howdah does not read. Save it as UTF-8.',
    );
  }
  const expectsZeros = readFormatSettings(file.conf).recordDelimiter?.includes('\0');
  if (marked || !wide || wide === encoding || expectsZeros) return encoding;
  const remedy = `If so, add --encoding ${wide}, or in Streaming -D howdah.input.encoding=${wide}.`;
  throw new HowdahError(
    'BAD_RECORD',
    `It seems to be in UTF-16, with no byte order mark. ${remedy}`,
  );
}
