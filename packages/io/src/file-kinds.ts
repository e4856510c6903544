/* Well-known formats that are not text, by their first bytes. */
/* eslint-disable no-control-regex -- The patterns are of bytes. */
import { baseName } from '@howdah/contracts';
import { isSequenceFile } from './sequence-file/header.js';

/** How much of a file {@link kindOf} looks at. */
export const HEAD_BYTES = 1024;

/** A format that is not text. */
export interface FileKind {
  /** Completes the sentence "It is ...". */
  readonly description: string;
  /** How to get at the text in it. */
  readonly remedy: string;
  /** The codecs that may have compressed it, if Howdah reads it under the right name. */
  readonly codecs?: readonly string[];
}

interface Signature extends FileKind {
  /** Its first bytes, with a character for each. */
  readonly pattern: RegExp;
  /** Whether text may start in the same way, so that the rest must look binary too. */
  readonly isWeak?: boolean;
}

const isWeak = true;

function compressed(pattern: RegExp, codecs: string[], extensions: string): Signature {
  const description = `compressed with ${codecs.join(' or ')}`;
  return { pattern, codecs, description, remedy: `Give it a name that ends in ${extensions}.` };
}

function unsupported(pattern: RegExp, name: string, command: string): Signature {
  const description = `data compressed with ${name}`;
  return {
    pattern,
    description,
    remedy: `Howdah does not read that. Unpack it with ${command}; it may then be packed with gzip or zstd.`,
  };
}

function archive(pattern: RegExp, description: string, command: string): Signature {
  return {
    pattern,
    description,
    remedy: `Unpack it with ${command}, and name the files that it holds.`,
  };
}

function table(pattern: RegExp, description: string): Signature {
  return { pattern, description, remedy: 'Export it as CSV or JSON Lines.' };
}

function document(pattern: RegExp, description: string): Signature {
  return { pattern, description, remedy: 'Save or export it as plain text or CSV.' };
}

function other(pattern: RegExp, description: string): Signature {
  return {
    pattern,
    description,
    remedy: 'Leave it out of the input, as with a glob such as *.txt.',
  };
}

/** The first that matches counts. */
const SIGNATURES: readonly Signature[] = [
  archive(/^.{257}ustar(\x0000| {2}\0)/s, 'a tar archive', 'tar -xf'),
  // The oldest form has no magic, but a name padded with zeros and then numbers in octal.
  archive(/^[^\0].{98}\0([0-7 ]{7}[ \0]){3}[0-7 ]{11}[ \0]/s, 'a tar archive', 'tar -xf'),
  document(
    /^PK\x03\x04.{26}(\[Content_Types\]\.xml|_rels\/|docProps\/|xl\/|word\/|ppt\/|mimetype)/s,
    'an office document',
  ),
  archive(/^PK(\x03\x04|\x05\x06|\x07\x08)/, 'a zip archive', 'unzip'),
  archive(/^7z\xbc\xaf\x27\x1c/, 'a 7z archive', '7z x'),
  archive(/^Rar!\x1a\x07/, 'a rar archive', 'unrar x'),
  archive(/^!<arch>\n.{58}`\n/s, 'an ar archive', 'ar x'),
  archive(
    /^(07070[12][\dA-F]{104}|070707[0-7]{70}|\xc7\x71.{24})[^\0\n]+\0/is,
    'a cpio archive',
    'cpio -i',
  ),
  archive(/^MSCF\0{4}/, 'a cabinet archive', 'cabextract'),

  compressed(/^\x1f\x8b/, ['gzip'], '.gz'),
  compressed(/^BZh[1-9](1AY&SY|\x17rE8P\x90)/, ['bzip2'], '.bz2'),
  compressed(/^\x28\xb5\x2f\xfd/, ['zstd'], '.zst'),
  compressed(/^(\x04\x22\x4d|\x02\x21\x4c)\x18/, ['lz4'], '.lz4'),
  compressed(/^[\x50-\x5f]\x2a\x4d\x18/, ['zstd', 'lz4'], '.zst or .lz4'),
  compressed(/^\xff\x06\0\0sNaPpY/, ['snappy'], '.snappy'),
  // Hadoop's framing has no magic, but starts with two lengths of at most 16 MiB and 256 KiB.
  compressed(/^(?!\0{4})\0...(?!\0{4})\0[\0-\x04]..[^\0]/s, ['snappy', 'lz4'], '.snappy or .lz4'),
  compressed(/^\x78\x9c/, ['deflate'], '.deflate'),
  { ...compressed(/^\x78[\x01\x5e\xda]/, ['deflate'], '.deflate'), isWeak },

  unsupported(/^\xfd7zXZ\0/, 'xz', 'xz -d'),
  unsupported(/^\x5d\0\0/, 'lzma', 'xz -d'),
  unsupported(/^LZIP\x01[\x0c-\xfd]/, 'lzip', 'lzip -d'),
  unsupported(/^\x1f[\x9d\xa0]/, 'the compress program', 'gzip -d'),
  unsupported(/^\x89LZO\0/, 'lzop', 'lzop -d'),
  unsupported(/^\x82SNAPPY\0/, "snappy-java's framing", 'the program that wrote it'),
  unsupported(/^LZ4Block[\x10-\x2f].{3}\0/s, "lz4-java's framing", 'the program that wrote it'),

  table(/^PAR[1E]\x15/, 'a Parquet file'),
  { ...table(/^(PAR[1E]|ORC)/, 'a Parquet or ORC file'), isWeak },
  table(/^Obj\x01.*avro\.(schema|codec)/s, 'an Avro file'),
  table(/^(ARROW1\0\0|FEA1\0|\xff{4}...\0\x10\0{3})/s, 'an Arrow file'),
  { ...table(/^RCF\x01/, 'an RCFile'), isWeak },
  table(/^SQLite format 3\0/, 'an SQLite database'),
  table(/^(\x89HDF\r\n|\x93NUMPY)/, 'an HDF5 or NumPy file'),
  table(/^\x80([\x02\x03][(\]}c]|[\x04\x05]\x95)/, 'a Python pickle'),
  document(/^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/, 'an office document'),
  document(/^%PDF-\d\.\d[ \t]*[\r\n]\s*(%|\d+ \d+ obj)/, 'a PDF document'),

  other(
    /^(\x89PNG\r\n|\xff\xd8\xff|\0\0\x01\0[^\0]\0|GIF8[79]a.{0,6}\0|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBPVP8)/s,
    'an image',
  ),
  other(
    /^(\0\0..ftyp|OggS\0|fLaC[\0\x80]\0|ID3[\x02-\x04]\0|\x1a\x45\xdf\xa3)/s,
    'an image, sound or video',
  ),
  { ...other(/^RIFF/, 'sound or video'), isWeak },
  other(/^(\x7fELF|\xca\xfe\xba\xbe|[\xce\xcf]\xfa\xed\xfe|\0asm|MZ\x90\0)/, 'a program'),
];

const SEQUENCE_FILE: FileKind = {
  description: 'a SequenceFile',
  remedy:
    'Read it with sequenceFileInput or SequenceFileInputFormat, or print it with howdah fs -text.',
};

/** These have no magic number, so they are known by their names. */
const BY_NAME: readonly Signature[] = [
  unsupported(/\.(br|brotli)$/i, 'brotli', 'brotli -d'),
  unsupported(/\.(lzo|lzo_deflate|lzma)$/i, 'lzo or lzma', 'the program that wrote it'),
  // One that is split into parts, or that unpacks itself, has no magic at its top.
  { ...archive(/\.(zip|z\d\d)$/i, 'a zip archive', 'unzip'), isWeak },
];

/** The well-known format, other than text, of a file that starts with `head`. */
export function kindOf(path: string, head: Uint8Array): FileKind | undefined {
  if (isSequenceFile(head)) return SEQUENCE_FILE;
  const bytes = String.fromCharCode(...head);
  const find = (signatures: readonly Signature[], text: string): Signature | undefined =>
    signatures.find(({ pattern, isWeak }) => pattern.test(text) && (!isWeak || looksBinary(bytes)));
  const hasControls = /[\0-\x08\x0e-\x1f]/.test(bytes);
  return find(SIGNATURES, bytes) ?? (hasControls ? find(BY_NAME, baseName(path)) : undefined);
}

/** Text may use a control character as a separator, and Hive's uses 1 to 3, but none uses many. */
function looksBinary(bytes: string): boolean {
  return new Set(bytes.match(/[\0\x04-\x08\x0e-\x1a]/g)).size > 1;
}
