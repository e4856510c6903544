import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll } from 'vitest';
import { runHadoop } from '../../peer/hadoop.js';

/** The first run downloads Hadoop. */
const INSTALL_TIMEOUT_MS = 30 * 60_000;

const RECORD_COUNTERS = [
  'MAP_INPUT_RECORDS',
  'MAP_OUTPUT_RECORDS',
  'REDUCE_INPUT_GROUPS',
  'REDUCE_OUTPUT_RECORDS',
];

/**
 * What two runs of a job must agree on. A file is a list of lines in Latin-1, which keeps every byte
 * and gives a failure a diff that can be read.
 */
export function outcome(files, counters) {
  const lines = files.map(([name, bytes]) => [name, bytes.toString('latin1').split('\n')]);
  return {
    files: Object.fromEntries(lines),
    counters: Object.fromEntries(RECORD_COUNTERS.map((name) => [name, Number(counters[name])])),
  };
}

/** The name and the bytes of each file in a local folder. */
export function readFolder(folder) {
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
}

/**
 * Runs all of `cases` on real Hadoop, in one JVM, before the tests of the calling file. A case is
 * `{ job, files, reducers, conf }`.
 * @returns A map from each case to its {@link outcome}.
 */
export function hadoopOutcomes(cases) {
  const outcomes = new Map();
  beforeAll(async () => {
    const root = mkdtempSync(join(tmpdir(), 'howdah-interop-'));
    try {
      const jobs = cases.map((testCase, index) => stage(testCase, join(root, String(index))));
      const counters = await runHadoop(jobs, join(root, 'scratch'));
      for (const [index, testCase] of cases.entries()) {
        // Hadoop's local file system keeps a checksum file beside each file.
        const files = readFolder(jobs[index].output).filter(([name]) => !name.endsWith('.crc'));
        outcomes.set(testCase, outcome(files, counters[index]));
      }
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  }, INSTALL_TIMEOUT_MS);
  return outcomes;
}

function stage({ job, files, reducers, conf }, folder) {
  const [input, output] = [join(folder, 'in'), join(folder, 'out')];
  mkdirSync(input, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(input, name), content);
  return {
    args: [job, input, output],
    // Each map would otherwise spend longer on clearing its sort buffer than on its input.
    conf: { 'mapreduce.job.reduces': reducers, 'mapreduce.task.io.sort.mb': 4, ...conf },
    output,
  };
}
