// The usual exercises of a course, each as a user writes it, against its twin in peer/java.
import {
  bareLoop,
  hadoop,
  hadoopRounds,
  hadoopStreaming,
  howdah,
  howdahStreaming,
  jobFile,
} from './contenders.js';
import { cyrillicWords, words } from './inputs.js';
import { partLines, sameLines } from './outputs.js';
import { customers, graph, matrices, orders, sales } from './tables.js';

/** The last bits of a sum of floats depend on its order. */
const RANK_TOLERANCE = 1e-9;

/** The cases, each of which may take `limitMb` in any one process. */
export function courseworkCases(limitMb) {
  const against = (target) => ({ timesAsFast: { Hadoop: target }, limitMb });
  return {
    pairs: {
      about: 'pairs of words in 80 MB of text, with arrays as keys',
      contenders: ({ scale }) => pairs(words(scale / 3)),
      ...against(3),
    },
    'pairs-cyrillic': {
      about: 'the same in another alphabet',
      contenders: ({ scale }) => pairs(cyrillicWords(scale / 3)),
      limitMb,
    },
    stripes: {
      about: 'the same pairs as stripes, with a Map for each word',
      contenders: ({ scale }) => stripes('stripes.js', words(scale / 3)),
      ...against(2),
    },
    'stripes-objects': {
      about: "the same with plain objects, against the job's functions in a bare loop",
      contenders({ scale }) {
        const [job, input] = ['stripes-objects.js', words(scale / 3)];
        const isRight = sameLines({ theirs: jsonStripe, ours: jsonStripe });
        return [...stripes(job, input), { ...bareLoop(jobFile(job), input), isRight }];
      },
      timesTheCpu: { 'Bare loop': 1.5 },
      limitMb,
    },
    csv: {
      about: 'the sum of a column by another, in 2.5 million rows of CSV',
      contenders: ({ scale }) => twins('csv', sales(scale)),
      ...against(2),
    },
    'json-lines': {
      about: 'totals of 1.5 million JSON lines',
      contenders: ({ scale }) => twins('json-lines', orders(scale)),
      ...against(2),
    },
    join: {
      about: 'a reduce-side join of 2.5 million rows of CSV with 250,000',
      contenders: ({ scale }) => twins('join', [customers(scale), sales(scale)], sameLines()),
      ...against(2),
    },
    'secondary-sort': {
      about: '2.5 million rows of CSV, with functions that partition, sort and group',
      contenders: ({ scale }) => twins('secondary-sort', sales(scale)),
      limitMb,
    },
    matrix: {
      about: 'the product of two matrices of 130 by 130',
      contenders: ({ scale }) => twins('matrix', matrices(scale), sameLines()),
      limitMb,
    },
    pagerank: {
      about: 'ten rounds of PageRank on 100,000 pages',
      contenders: ({ scale }) => [
        howdah(jobFile('pagerank.js'), graph(scale)),
        { ...hadoopRounds(10, 'pagerank', graph(scale)), isRight: hasSameRanks },
      ],
      ...against(2),
    },
    'streaming-hadoop': {
      about: "word count on 80 MB with Python scripts, against Hadoop's Streaming",
      contenders({ scale, streamingJar }) {
        const parts = [jobFile('map.py'), jobFile('reduce.py'), words(scale / 3)];
        const peers = streamingJar ? [hadoopStreaming(streamingJar, ...parts)] : [];
        return [howdahStreaming(...parts), ...peers];
      },
      needs: '--streaming-jar',
      ...against(1.7),
    },
  };
}

/** A job in jobs/, and Hadoop's of the same name. */
function twins(name, input, isRight) {
  const peer = hadoop(name, input);
  return [howdah(jobFile(`${name}.js`), input), { ...peer, isRight: isRight ?? peer.isRight }];
}

function pairs(input) {
  return twins('pairs', input, sameLines({ ours: pairAsText }));
}

/** Hadoop's keys are text, and so are partitioned and printed unlike Howdah's arrays. */
function pairAsText(line) {
  return line.replace(/^\[.*\]/s, (pair) => JSON.parse(pair).join('\t'));
}

function stripes(job, input) {
  const isRight = sameLines({ theirs: textStripe, ours: jsonStripe });
  return [howdah(jobFile(job), input), { ...hadoop('stripes', input), isRight }];
}

/** A word and a JSON object, as the word and its sorted entries. */
function jsonStripe(line) {
  const [word, stripe] = line.split('\t');
  const entries = Object.entries(JSON.parse(stripe)).map(([next, count]) => `${next}=${count}`);
  return [word, ...entries.sort()].join(' ');
}

/** The same for a word and entries such as `next=2`, with spaces between them. */
function textStripe(line) {
  const [word, stripe] = line.split('\t');
  return [word, ...stripe.split(' ').sort()].join(' ');
}

function hasSameRanks(output, ourOutput) {
  const pagesIn = (folder) =>
    partLines(folder)
      .sort()
      .map((line) => line.split('\t'));
  const [theirs, ours] = [pagesIn(output), pagesIn(ourOutput)];
  const isSame = ([page, links, rank], index) => {
    const our = JSON.parse(ours[index][1]);
    const isClose = Math.abs(our.rank / Number(rank) - 1) < RANK_TOLERANCE;
    return ours[index][0] === page && our.links.join(' ') === links && isClose;
  };
  return theirs.length > 0 && theirs.length === ours.length && theirs.every(isSame);
}
