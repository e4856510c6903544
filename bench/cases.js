import {
  gnuSort,
  hadoop,
  howdah,
  howdahJava,
  howdahStreaming,
  jobFile,
  shellPipe,
} from './contenders.js';
import { courseworkCases } from './coursework.js';
import { gradingCases } from './grading.js';
import { growthCases } from './growth.js';
import { hdfsCases } from './hdfs/cases.js';
import { oneLineTexts, records, smallInput, words } from './inputs.js';
import { longLineCases } from './long-lines.js';
import { simCases } from './sim/cases.js';

const MEMORY_LIMIT_MB = 400;
const SMALL_FILES = 1000;

/**
 * What the benchmark runs, by name.
 * - `contenders({ scale, folder, streamingJar })` gives Howdah first, then its peers. `folder` is
 *   the case's own.
 * - `timesAsFast` has the target against each peer that has one. If that peer did not run, the
 *   target is not met, and `needs` names the option that was missing.
 * - `timesAsLong` is the most that Howdah may take, against a peer or itself on a smaller input.
 * - `timesTheCpu` is the same for the CPU time of all its processes.
 * - `limitMb` is the most that any one of Howdah's processes may have resident.
 * - `figures({ scale, rounds, folder, signal })` takes the place of all these, in a case that times
 *   no one command. It gives a list of `{ what, value, unit }`, each with any `atMost` or `atLeast`.
 */
export const cases = {
  wordcount: {
    about: "word count on 240 MB of text, as a user's job file",
    contenders: ({ scale }) => wordCounts(words(scale)),
    timesAsFast: { Hadoop: 4 },
    limitMb: MEMORY_LIMIT_MB,
  },
  sort: {
    about: 'sort of 256 MB of 100-byte records',
    contenders({ scale }) {
      const input = records(scale);
      return [howdah('sort', input), hadoop('sort', input), gnuSort(input)];
    },
    timesAsFast: { Hadoop: 3 },
    limitMb: MEMORY_LIMIT_MB,
  },
  grep: {
    about: 'the matches of a pattern in 240 MB of text',
    contenders: ({ scale }) => [
      howdah(jobFile('grep.js'), words(scale)),
      hadoop('grep', words(scale), { 'mapreduce.mapper.regex': 'aband[a-z]+' }),
    ],
    limitMb: MEMORY_LIMIT_MB,
  },
  ...courseworkCases(MEMORY_LIMIT_MB),
  'small-files': {
    about: 'word count on 1,000 one-line files',
    contenders: ({ scale, folder }) =>
      wordCounts(smallInput(folder, oneLineTexts(Math.ceil(SMALL_FILES * scale)))),
    timesAsFast: { Hadoop: 5 },
    limitMb: MEMORY_LIMIT_MB,
  },
  'two-lines': {
    about: 'word count on two lines, start to exit',
    contenders: ({ folder }) => wordCounts(smallInput(folder, ['to be or\nnot to be\n'])),
    timesAsFast: { Hadoop: 2.5 },
    limitMb: MEMORY_LIMIT_MB,
  },
  streaming: {
    about: 'word count on 240 MB with Python scripts, against a shell pipe',
    contenders({ scale }) {
      const parts = [jobFile('map.py'), jobFile('reduce.py'), words(scale)];
      return [howdahStreaming(...parts), shellPipe(...parts)];
    },
    timesAsFast: { 'Shell pipe': 1 },
    limitMb: MEMORY_LIMIT_MB,
  },
  java: {
    about: "word count on the same text, as the Java job that Hadoop's local runner runs",
    contenders: ({ scale }) => [
      howdahJava('wordcount', words(scale)),
      hadoop('wordcount', words(scale)),
    ],
    timesAsLong: { Hadoop: 1.3 },
  },
  ...growthCases(MEMORY_LIMIT_MB),
  ...longLineCases(MEMORY_LIMIT_MB),
  ...hdfsCases(MEMORY_LIMIT_MB),
  ...simCases,
  ...gradingCases,
};

function wordCounts(input) {
  return [howdah(jobFile('wordcount.js'), input), hadoop('wordcount', input)];
}
