import { defineJob, type Chain } from '@howdah/job-api';
import { countIn, type Conf } from '../conf.js';

/** The probability that a reader follows a link, rather than jumping to any page. */
const DAMPING = 0.85;
const MAX_ITERATIONS = 1000;

interface Page {
  readonly rank: number;
  readonly links: readonly string[];
}

/** Reads lines of a page and the pages that it links to. Every page starts with rank 1. */
const readGraph = defineJob({
  *map(_offset, line) {
    const [page, ...links] = line.match(/\S+/g) ?? [];
    if (page !== undefined) yield [page, links];
    // A page that is only ever linked to is a page too.
    for (const link of links) yield [link, []];
  },
  reduce: (page, lists) => [[page, { rank: 1, links: [...new Set([...lists].flat())] }]],
});

/** Each page shares its rank among its links. The links are emitted too, for the next round. */
const spreadRank = defineJob({
  *map(name: string, { rank, links }: Page) {
    yield [name, links];
    for (const link of links) yield [link, rank / links.length];
  },
  *reduce(name, messages) {
    let received = 0;
    let links: Page['links'] = [];
    for (const message of messages) {
      if (typeof message === 'number') received += message;
      else links = message;
    }
    yield [name, { rank: 1 - DAMPING + DAMPING * received, links }];
  },
});

const bestFirst = defineJob({
  map: (name: string, { rank }: Page) => [[-rank, name]],
  *reduce(negatedRank, names) {
    // The last bits depend on the order of the sums, and must not decide how 0.3316875 is rounded.
    const rank = Number((-negatedRank).toPrecision(12));
    for (const name of names) yield [name, rank.toFixed(6)];
  },
  reducers: 1,
});

/** PageRank, as a chain with one job for each round. */
export default function pageRank(conf: Conf): Chain {
  const iterations = countIn(conf, ['pagerank.iterations'], 10);
  if (iterations > MAX_ITERATIONS)
    throw new Error(`pagerank.iterations may be at most ${MAX_ITERATIONS}.`);
  return [readGraph, ...Array.from({ length: iterations }, () => spreadRank), bestFirst];
}
