// The benchmark's inputs, made in the cache on first use. `scale` multiplies their size.
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { cached } from '../peer/cache.js';

const DICTIONARY = process.env.HOWDAH_GCIDE || '/usr/share/dictd/gcide.dict.dz';
const LF = 0x0a;
/** From A to the first letter of that alphabet, and from a to its small form. */
const LATIN_TO_CYRILLIC = 0x410 - 0x41;
const RECORD_BYTES = 100;
const KEY_BYTES = 10;
const RECORDS_PER_FILE = 640_000;

/** A folder of English text: six copies of the GCIDE dictionary, 240 MB in all. */
export function words(scale) {
  return cached(`inputs-1/words-x${scale}`, (folder) => {
    const text = readDictionary();
    mkdirSync(folder);
    for (const [copy, sizeBytes] of shares(6 * text.length * scale, text.length).entries()) {
      const lineEnd = text.indexOf(LF, sizeBytes - 1) + 1 || text.length;
      writeFileSync(join(folder, `${copy + 1}.txt`), text.subarray(0, lineEnd));
    }
  });
}

/** {@link words} with a Cyrillic letter, which takes two bytes, in place of each Latin one. */
export function cyrillicWords(scale) {
  const latin = words(scale);
  const toCyrillic = (letter) => String.fromCharCode(letter.charCodeAt(0) + LATIN_TO_CYRILLIC);
  return cached(`inputs-1/cyrillic-x${scale}`, (folder) => {
    mkdirSync(folder);
    for (const name of readdirSync(latin)) {
      const text = readFileSync(join(latin, name), 'utf8');
      writeFileSync(join(folder, name), text.replace(/[A-Za-z]/g, toCyrillic));
    }
  });
}

/** Each file of {@link words}, under `times` names. So each word's count is `times` as great. */
export function repeatedWords(scale, times) {
  const once = words(scale);
  return cached(`inputs-1/words-x${scale}-times-${times}`, (folder) => {
    mkdirSync(folder);
    for (const name of readdirSync(once)) {
      for (let copy = 0; copy < times; copy++)
        linkSync(join(once, name), join(folder, `${copy}-${name}`));
    }
  });
}

/** A folder of 100-byte lines with distinct random keys, 256 MB in all. */
export function records(scale) {
  return cached(`inputs-1/records-x${scale}`, (folder) => {
    let state = 1;
    const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8;
    mkdirSync(folder);
    for (const [file, count] of shares(4 * RECORDS_PER_FILE * scale, RECORDS_PER_FILE).entries()) {
      const bytes = Buffer.alloc(count * RECORD_BYTES, 'x');
      for (let record = 0; record < count; record++) {
        const start = record * RECORD_BYTES;
        // Any printable ASCII but the space.
        for (let at = 0; at < KEY_BYTES; at++) bytes[start + at] = 33 + (random() % 94);
        bytes.write(`\t${file * RECORDS_PER_FILE + record}`, start + KEY_BYTES);
        bytes[start + RECORD_BYTES - 1] = LF;
      }
      writeFileSync(join(folder, `${file}.txt`), bytes);
    }
  });
}

/** Lines that each have a word of their own, and one that they share. */
export function oneLineTexts(count) {
  return Array.from({ length: count }, (_, index) => `word${index} shared\n`);
}

/** Writes a small input into `folder`, one file for each text, and returns its path. */
export function smallInput(folder, texts) {
  const input = join(folder, `input-${texts.length}`);
  mkdirSync(input);
  for (const [index, text] of texts.entries()) writeFileSync(join(input, `${index}.txt`), text);
  return input;
}

/** Cuts `total` into whole shares of `most`, and a last one of what is left. */
function shares(total, most) {
  const whole = Math.ceil(total);
  const length = Math.ceil(whole / most);
  return Array.from({ length }, (_, index) => Math.min(most, whole - index * most));
}

function readDictionary() {
  if (!existsSync(DICTIONARY)) {
    const remedy = "Install Debian's dict-gcide, or set HOWDAH_GCIDE to a copy of gcide.dict.dz.";
    throw new Error(`There is no dictionary at ${DICTIONARY}. ${remedy}`);
  }
  // It has three stray bytes that are not UTF-8.
  return Buffer.from(gunzipSync(readFileSync(DICTIONARY)).toString().replaceAll('\ufffd', ''));
}
