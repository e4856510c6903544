import { readFileSync } from 'node:fs';
import { defineJob, type Flow, type Pair, type TaskContext } from '@howdah/job-api';
import { countIn } from '../conf.js';
import { sum } from '../sum.js';

/** A line of n words has n² pairs, so only its first words count. */
const MAX_WORDS = 40;

/** How many lines a word shares with each other word. */
type Stripe = Map<string, number>;

/** The different words of a line, in lower case. */
function wordsOf(line: string): string[] {
  const words = line.toLowerCase().match(/\p{L}+/gu) ?? [];
  return [...new Set(words.slice(0, MAX_WORDS))];
}

/** The first job: how many lines hold each word. */
const countWords = defineJob({
  map: (_offset, line) => wordsOf(line).map((word) => [word, 1] as const),
  combine: sum,
  reduce: sum,
});

/** The first job's output. Each reduce task of the second job reads all of it. */
const linesWith = new Map<string, number>();

function readCounts(context: TaskContext): void {
  for (const line of readFileSync(context.cachedFile('counts'), 'utf8').split('\n')) {
    const [word, count] = line.split('\t');
    if (word) linesWith.set(word, Number(count));
  }
}

/** Emits log10(p(x, y) / (p(x) p(y))) and the number of lines with both, unless those are few. */
function* score(
  [x, y]: Pair<string, string>,
  together: number,
  { conf }: TaskContext,
): Iterable<Pair<string, string>> {
  if (together < Number(conf['pmi.threshold'])) return;
  const byChance = (linesWith.get(x)! * linesWith.get(y)!) / Number(conf['pmi.lines']);
  yield [`${x}\t${y}`, `${Math.log10(together / byChance).toFixed(6)}\t${together}`];
}

const total = (counts: Iterable<number>): number => [...counts].reduce((a, b) => a + b);

/** The second job, with a key for each pair of words: many small records. */
const pairs = defineJob({
  *map(_offset, line) {
    const words = wordsOf(line);
    for (const x of words) for (const y of words) if (x !== y) yield [[x, y] as const, 1];
  },
  combine: (pair, counts) => [[pair, total(counts)]],
  setupReduce: readCounts,
  reduce: (pair, counts, context) => score(pair, total(counts), context),
});

function merge(stripes: Iterable<Stripe>): Stripe {
  const merged: Stripe = new Map();
  for (const stripe of stripes)
    for (const [word, count] of stripe) merged.set(word, (merged.get(word) ?? 0) + count);
  return merged;
}

/** The second job, with a key for each word: fewer records to sort, but each must fit in memory. */
const stripes = defineJob({
  *map(_offset, line) {
    const words = wordsOf(line);
    for (const x of words) {
      const stripe: Stripe = new Map(words.filter((y) => y !== x).map((y) => [y, 1]));
      yield [x, stripe];
    }
  },
  combine: (x, all) => [[x, merge(all)]],
  setupReduce: readCounts,
  *reduce(x, all, context) {
    const inOrder = [...merge(all)].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [y, together] of inOrder) yield* score([x, y], together, context);
  },
});

/** Pointwise mutual information: how much more often two words share a line than chance would have it. */
export const flow: Flow = async ({ run, input, output, conf }) => {
  const method = conf['pmi.method'] ?? 'pairs';
  if (method !== 'pairs' && method !== 'stripes')
    throw new Error(`pmi.method must be pairs or stripes, not "${method}".`);
  const threshold = countIn(conf, ['pmi.threshold'], 10);

  const counts = await run(countWords, { input });
  const lines = counts.counter('Map-Reduce Framework', 'MAP_INPUT_RECORDS');
  await run(method === 'pairs' ? pairs : stripes, {
    input,
    output,
    files: { counts: counts.output },
    conf: { 'pmi.lines': lines, 'pmi.threshold': threshold },
  });
};
