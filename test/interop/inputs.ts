import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';

const BOM = '\ufeff';

/** Text on which JavaScript's idea of order, length or white space is not Hadoop's. */
const LETTERS = [
  ...'abcZ09~\0\x7f',
  ...'éßñ語',
  'e\u0301',
  // UTF-16 orders these two one way, and UTF-8 the other.
  ...'\uff21🚀',
  // `\s` matches each of these, yet none ends a word or a line.
  ...`\u00a0\u2003\u2028\v${BOM}`,
  ...'\u0085\ufffd',
];
const GAPS = [' ', ' ', '  ', '\t', '\f'];
const ENDINGS = ['\n', '\n', '\r\n', '\r'];

/** A string of up to `maxLength` awkward characters. */
export const awkwardText = (maxLength, minLength = 0) =>
  fc.string({ unit: fc.constantFrom(...LETTERS), minLength, maxLength, size: 'max' });

/** `count` seeded values. */
export const sample = (arbitrary, count) => fc.sample(fc.noBias(arbitrary), count);

/** The ways in which people save a file. Each takes lines of bytes. */
const SAVERS = {
  'unix.txt': (lines) => joined(lines, ['\n']),
  'windows.txt': (lines) => Buffer.concat([Buffer.from(BOM), joined(lines, ['\r\n'])]),
  'old mac.txt': (lines) => joined(lines, ['\r']),
  'mêlé.txt': (lines) => joined(lines, sample(fc.constantFrom(...ENDINGS), lines.length)),
  'unfinished.txt': (lines) => joined(lines, ['\n']).subarray(0, -1),
  'packed.txt.gz': (lines) => gzipSync(SAVERS['windows.txt'](lines)),
  'two-members.gz': (lines) =>
    Buffer.concat(
      [lines.slice(0, 9), lines.slice(9)].map((half) => gzipSync(joined(half, ['\n']))),
    ),
};

const NO_RECORDS = {
  'empty.txt': '',
  'empty.gz': gzipSync(''),
  'only-a-mark.txt': BOM,
  _hidden: 'never read\n',
  '.hidden': 'never read either\n',
};

function joined(lines, endings) {
  const ending = (index) => Buffer.from(endings[index % endings.length]);
  return Buffer.concat(lines.flatMap((line, index) => [line, ending(index)]));
}

/** Deals the lines out to one file of each kind. */
function savedEveryWay(lines) {
  const files = Object.entries(SAVERS).map(([name, save], file, { length }) => [
    name,
    save(lines.filter((_, index) => index % length === file)),
  ]);
  return { ...Object.fromEntries(files), ...NO_RECORDS };
}

function manual() {
  const folder = new URL('../../docs/', import.meta.url);
  const pages = readdirSync(folder).filter((name) => name.endsWith('.md'));
  return pages.map((name) => readFileSync(new URL(name, folder), 'utf8')).join('');
}

/** Files of words, by name. */
export function prose() {
  const wordAndGap = fc.tuple(awkwardText(3), fc.constantFrom(...GAPS));
  const line = fc.array(wordAndGap, { maxLength: 10 }).map((parts) => parts.flat().join(''));
  const lines = [...sample(line, 3000), `${'long'.repeat(5000)} line`];
  return { ...savedEveryWay(lines.map((text) => Buffer.from(text))), 'manual.md': manual() };
}

/**
 * Files of `key TAB value` lines, by name, not all of them UTF-8. Hadoop leaves the order of equal
 * keys open, so no key has two different values.
 */
export function records() {
  const bytesBut = (banned) =>
    fc.oneof(
      awkwardText(6).map((text) => Buffer.from(text)),
      fc.uint8Array().map((bytes) => Buffer.from(bytes.filter((byte) => !banned.includes(byte)))),
    );
  const [TAB, LF, CR] = Buffer.from('\t\n\r');
  const record = fc.tuple(bytesBut([TAB, LF, CR]), fc.option(bytesBut([LF, CR]), { freq: 5 }));
  const lines = sample(record, 5000).map(([key, value], index) =>
    Buffer.concat([key, Buffer.from(`#${index}#`), ...(value ? [Buffer.of(TAB), value] : [])]),
  );
  return { ...savedEveryWay(lines), 'manual.md': manual().replaceAll('\t', ' ') };
}

/** So few bytes that a split can start at every one of them. */
export function edges() {
  return { 'edges.txt': `${BOM}é\tb\r\n🚀\r\r\n${BOM}é\nb\t\r\n\nc d\tb\te` };
}
