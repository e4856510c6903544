import { readFileSync } from 'node:fs';

/** One of the playground's example files. */
export const example = (name: string) =>
  readFileSync(new URL(`../../site/playground/examples/${name}`, import.meta.url), 'utf8');

export const SCENARIO = {
  seed: 1,
  job: example('word-count.ts'),
  text: example('text.txt'),
  scheduler: 'fifo',
  hasGuest: false,
  faults: [],
};

/** The lines that a word count of an ASCII text should give, in order. */
export function wordCounts(text: string) {
  const words = text.toLowerCase().match(/[a-z]+/g);
  const lineOf = (word) => `${word}\t${words.filter((other) => other === word).length}`;
  return [...new Set(words)].map(lineOf).sort();
}

/** The lines of some files, in order. */
export const linesOf = (files: string[]) => files.join('').split('\n').filter(Boolean).sort();
