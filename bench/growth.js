// Howdah against itself on a tenth of the input, and on floods that must not fill its memory.
import { isDeepStrictEqual } from 'node:util';
import { checkedSort, howdah, jobFile } from './contenders.js';
import { oneLineTexts, records, repeatedWords, smallInput, words } from './inputs.js';
import { partLines, sameLines } from './outputs.js';
import { repeatedSales, sales } from './tables.js';

const TENTH = 'Howdah, a tenth';
const MANY_FILES = 10_000;
const FLOOD_BYTES = 2e9;
const FLOOD_VALUE_BYTES = 100;

/** The cases, each of which may take `limitMb` in any one process. */
export function growthCases(limitMb) {
  const linear = { timesAsLong: { [TENTH]: 12 }, limitMb };
  return {
    'wordcount-10x': {
      about: 'word count on 2.4 GB, against itself on 240 MB',
      contenders: ({ scale }) => tenfold('wordcount.js', repeatedWords(scale, 10), words(scale)),
      ...linear,
    },
    'sort-10x': {
      about: 'sort of 2.56 GB, against itself on 256 MB',
      contenders: ({ scale }) => [
        checkedSort(records(10 * scale)),
        { ...checkedSort(records(scale)), name: TENTH },
      ],
      ...linear,
    },
    'pairs-10x': {
      about: 'pairs of words in 800 MB, against itself on 80 MB',
      contenders: ({ scale }) =>
        tenfold('pairs.js', repeatedWords(scale / 3, 10), words(scale / 3)),
      ...linear,
    },
    'csv-10x': {
      about: 'the sum of a column in one file of 25 million rows, against itself on 2.5 million',
      contenders: ({ scale }) => tenfold('csv.js', repeatedSales(scale, 10), sales(scale)),
      ...linear,
    },
    'many-files': {
      about: 'word count on 10,000 one-line files, against itself on 1,000',
      contenders({ scale, folder }) {
        const few = Math.ceil((MANY_FILES * scale) / 10);
        return [oneLineFiles(folder, 10 * few), { ...oneLineFiles(folder, few), name: TENTH }];
      },
      ...linear,
    },
    'one-key': {
      about: 'one key with 2 GB of distinct values, and no combiner',
      contenders: (setting) => [flood(setting, { maps: 32, keys: 1 })],
      limitMb,
    },
    'one-record': {
      about: 'a map that emits 2 GB from one record',
      contenders: (setting) => [flood(setting, { maps: 1, keys: 1000 })],
      limitMb,
    },
  };
}

/** A job whose lines end in totals, on ten copies of an input and on one. */
function tenfold(job, copies, once) {
  const isRight = sameLines({ theirs: (line) => `${line}0` });
  return [howdah(jobFile(job), copies), { ...howdah(jobFile(job), once), name: TENTH, isRight }];
}

function oneLineFiles(folder, count) {
  const own = Array.from({ length: count }, (_, file) => `word${file}\t1`);
  const expected = [`shared\t${count}`, ...own].sort();
  return {
    ...howdah(jobFile('wordcount.js'), smallInput(folder, oneLineTexts(count))),
    isRight: (output) => isDeepStrictEqual(partLines(output).sort(), expected),
  };
}

/** Howdah on jobs/flood.js, where each map has one record. Every value must reach its key. */
function flood({ scale, folder }, { maps, keys }) {
  const valueBytes = FLOOD_VALUE_BYTES;
  const count = Math.ceil((FLOOD_BYTES * scale) / valueBytes / maps);
  const orders = Array.from({ length: maps }, (_, map) =>
    JSON.stringify({ first: map * count, count, keys, valueBytes }),
  );
  return {
    ...howdah(jobFile('flood.js'), smallInput(folder, orders)),
    isRight: (output) =>
      isDeepStrictEqual(partLines(output).sort(), floodTotals(maps * count, keys).sort()),
  };
}

/** Key k gets the serial numbers k, k + keys, k + 2 keys and so on: an arithmetic series. */
function floodTotals(values, keys) {
  return Array.from({ length: Math.min(keys, values) }, (_, key) => {
    const count = Math.ceil((values - key) / keys);
    return `${key}\t${count} ${count * key + (keys * count * (count - 1)) / 2}`;
  });
}
