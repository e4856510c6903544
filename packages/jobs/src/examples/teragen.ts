import { defineJob, rangeInput, type AnyJob } from '@howdah/job-api';
import { countIn, mapsIn, type Conf } from '../conf.js';

const KEY_LENGTH = 10;

/** Mixes 32 bits, so that neighbouring numbers give unrelated results. */
function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** A row depends on its number alone, so any split and any retry writes the same data. */
function row(number: number): string {
  const seed = scramble(number) ^ Math.floor(number / 2 ** 32);
  let key = '';
  for (let i = 1; i <= KEY_LENGTH; i++)
    key += String.fromCharCode(33 + (scramble(seed + i * 0x9e3779b9) % 94));
  return `${key}${String(number).padStart(15)} `.padEnd(
    99,
    String.fromCharCode(65 + (number % 26)),
  );
}

/** Writes rows of 100 bytes for terasort: a random key of 10, the row's number, filler and LF. */
export default function teraGen(conf: Conf): AnyJob {
  const rows = countIn(conf, ['terasort.num-rows', 'mapreduce.terasort.num-rows'], 100_000);
  return defineJob({
    input: rangeInput(rows, mapsIn(conf)),
    map: (number) => [[row(number), null]],
  });
}
