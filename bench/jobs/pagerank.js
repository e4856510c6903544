// Ten rounds of PageRank, as a chain. A line of the input is a page and those that it links to.
import { defineJob } from 'howdah';

const ROUNDS = 10;
const DAMPING = 0.85;

function* spread(page, { rank, links }) {
  yield [page, links];
  for (const link of links) yield [link, rank / links.length];
}

function* gather(page, messages) {
  let [received, links] = [0, []];
  for (const message of messages) {
    if (typeof message === 'number') received += message;
    else links = message;
  }
  yield [page, { rank: 1 - DAMPING + DAMPING * received, links }];
}

const firstRound = defineJob({
  map(_offset, line) {
    const [page, links] = line.split('\t');
    return spread(page, { rank: 1, links: links.split(' ') });
  },
  reduce: gather,
});
const laterRound = defineJob({ map: spread, reduce: gather });

export default [firstRound, ...Array.from({ length: ROUNDS - 1 }, () => laterRound)];
