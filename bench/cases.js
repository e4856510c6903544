import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { partFiles } from '../peer/parts.js';
import { gnuSort, hadoop, howdah } from './contenders.js';
import { hdfsCases } from './hdfs/cases.js';
import { records, smallInput, words } from './inputs.js';

const MEMORY_LIMIT_MB = 400;
const FLOOD_BYTES = 2e9;
const FLOOD_VALUE_BYTES = 100;

/**
 * What the benchmark runs, by name.
 * - `contenders({ scale, folder })` gives Howdah first, then its peers. `folder` is the case's own.
 * - `timesAsFast` has the target against each peer that has one.
 * - `limitMb` is the most that any one of Howdah's processes may have resident.
 * - `figures({ scale, rounds, folder, signal })` takes the place of all three, in a case that times
 *   no one command. It gives a list of `{ what, value, unit }`, each with any `atMost` or `atLeast`.
 */
export const cases = {
  wordcount: {
    about: "word count on 240 MB of text, as a user's job file",
    contenders: ({ scale }) => wordCounts(words(scale)),
    timesAsFast: { Hadoop: 1.5 },
    limitMb: MEMORY_LIMIT_MB,
  },
  sort: {
    about: 'sort of 256 MB of 100-byte records',
    contenders({ scale }) {
      const input = records(scale);
      return [howdah('sort', input), hadoop('sort', input), gnuSort(input)];
    },
    limitMb: MEMORY_LIMIT_MB,
  },
  'two-lines': {
    about: 'word count on two lines, start to exit',
    contenders: ({ folder }) => wordCounts(smallInput(folder, ['to be or\nnot to be\n'])),
    limitMb: MEMORY_LIMIT_MB,
  },
  'one-key': {
    about: 'one key with 2 GB of distinct values, and no combiner',
    contenders: (setting) => [flood(setting, { maps: 32, keys: 1 })],
    limitMb: MEMORY_LIMIT_MB,
  },
  'one-record': {
    about: 'a map that emits 2 GB from one record',
    contenders: (setting) => [flood(setting, { maps: 1, keys: 1000 })],
    limitMb: MEMORY_LIMIT_MB,
  },
  ...hdfsCases(MEMORY_LIMIT_MB),
};

function jobFile(name) {
  return fileURLToPath(new URL(`jobs/${name}.js`, import.meta.url));
}

function wordCounts(input) {
  return [howdah(jobFile('wordcount'), input), hadoop('wordcount', input)];
}

/** Howdah on jobs/flood.js, where each map has one record. Every value must reach its key. */
function flood({ scale, folder }, { maps, keys }) {
  const valueBytes = FLOOD_VALUE_BYTES;
  const count = Math.ceil((FLOOD_BYTES * scale) / valueBytes / maps);
  const orders = Array.from({ length: maps }, (_, map) =>
    JSON.stringify({ first: map * count, count, keys, valueBytes }),
  );
  return {
    ...howdah(jobFile('flood'), smallInput(folder, orders)),
    isRight(output) {
      const lines = partFiles(output).flatMap((path) => readFileSync(path, 'utf8').split('\n'));
      return isDeepStrictEqual(
        lines.filter(Boolean).sort(),
        floodTotals(maps * count, keys).sort(),
      );
    },
  };
}

/** Key k gets the serial numbers k, k + keys, k + 2 keys and so on: an arithmetic series. */
function floodTotals(values, keys) {
  return Array.from({ length: Math.min(keys, values) }, (_, key) => {
    const count = Math.ceil((values - key) / keys);
    return `${key}\t${count} ${count * key + (keys * count * (count - 1)) / 2}`;
  });
}
