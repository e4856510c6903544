import { utf8, type ByteWriter } from '@howdah/io';
import { isEscapedFormula, isFormula } from './formulas.js';
import { SEPARATORS } from './sample.js';

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
/** The first byte of a byte order mark, which a reader would drop from the start of a file. */
const MARK = 0xef;
const ANY_SEPARATOR = new Set(utf8(Object.keys(SEPARATORS).join('')));
/** A field that starts with none of these, nor with white space, is not decoded to be looked at. */
const FORMULA_STARTS = new Set(utf8("=+-@'"));

/** Where a field stands, and what it holds. */
export interface FieldPlace {
  /** Whether it opens its row. */
  readonly isFirst: boolean;
  /** Whether it is anything but a number. */
  readonly isText: boolean;
  /** Whether to quote it for any separator that a reader might find, and not only the file's. */
  readonly quotesAnySeparator: boolean;
}

/** Writes fields so that they read back the same, and stay text in a spreadsheet. */
export class FieldWriter {
  /** A field may be any bytes, and only its ASCII matters here. */
  private readonly decoder = new TextDecoder();

  constructor(
    /** The byte between two fields. */
    readonly separator: number,
    private readonly escapesFormulas: boolean,
  ) {}

  /** Adds a field, with the separator before it. */
  write(field: ByteWriter, place: FieldPlace, out: ByteWriter): void {
    if (!place.isFirst) out.writeByte(this.separator);
    const isQuoted = this.needsQuotes(field, place);
    const isEscaped = place.isText && this.needsApostrophe(field, isQuoted);
    if (!isQuoted && !isEscaped) return out.writeWords(field.view, 0, field.length);
    out.writeByte(QUOTE);
    if (isEscaped) out.writeByte(APOSTROPHE);
    for (const byte of field.written()) {
      if (byte === QUOTE) out.writeByte(QUOTE);
      out.writeByte(byte);
    }
    out.writeByte(QUOTE);
  }

  private needsQuotes(field: ByteWriter, { isFirst, quotesAnySeparator }: FieldPlace): boolean {
    const { bytes, length } = field;
    let isBlank = true;
    for (let at = 0; at < length; at++) {
      const byte = bytes[at]!;
      if (byte === this.separator || byte === QUOTE || byte === LF || byte === CR) return true;
      if (quotesAnySeparator && ANY_SEPARATOR.has(byte)) return true;
      isBlank &&= byte <= SPACE;
    }
    // A row that opens with nothing might otherwise be taken for a blank one.
    if (isFirst && (isBlank || bytes[0] === MARK)) return true;
    return length > 0 && bytes[0] === SPACE;
  }

  private needsApostrophe(field: ByteWriter, isQuoted: boolean): boolean {
    const first = field.bytes[0]!;
    if (!this.escapesFormulas || field.length === 0) return false;
    if (first > SPACE && !FORMULA_STARTS.has(first)) return false;
    const text = this.decoder.decode(field.written());
    // Inside quotes, a reader would remove an apostrophe that is the text's own.
    return isFormula(text) || (isQuoted && isEscapedFormula(text));
  }
}
