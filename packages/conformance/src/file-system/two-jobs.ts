/* Two jobs on a file system, with all that can go wrong in an ordinary run. */
import { BundledJob, wireCluster, type JobRequest } from '@howdah/cluster';
import type { FileSystem, HowdahEvent } from '@howdah/contracts';
import { nodeJobLoader } from '@howdah/loader';
import { fifo } from '@howdah/scheduler-fifo';
import { memory } from '@howdah/storage-memory';
import { systemRandom } from '@howdah/system';
import { inproc } from '@howdah/transport-inproc';
import { expectCounts, stageConf, wordCountJob, writeWords } from '../cluster/word-count-job.js';
import { expectCode, expectThat } from '../expect.js';
import { upTo } from '../payloads.js';
import { readWhole } from '../read-whole.js';
import { expectNames } from './expect-names.js';
import type { FileSystemSubject } from './subject.js';

const REDUCERS = 3;

const conf = {
  ...stageConf,
  'mapred.min.split.size': '16384',
  'mapred.map.max.attempts': '2',
  'mapred.reduce.max.attempts': '2',
};

/**
 * Copies its input. The first attempt of one map fails. That of another writes more unwanted lines
 * than a task buffers, and waits until it is killed.
 */
const COPY = `
  return {
    async *map(_offset, line, { attempt, signal }) {
      if (!/_m_00000[01]_0$/.test(attempt)) return yield line.split('\\t');
      if (attempt.endsWith('_m_000000_0')) {
        for (let count = 0; count < 270; count++) yield ['unwanted', 'x'.repeat(4000)];
        if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
      }
      throw new Error('This attempt fails on purpose.');
    },
  };`;

/** The parts of a cluster whose paths with no scheme are on `fs`. */
export function onFileSystem(fs: FileSystem): {
  fileSystems: [FileSystem];
  workingDirectories: { scheme: string; path: string }[];
} {
  // It gets another scheme, since its own may be `hdfs`, which the cluster already uses.
  const candidate: FileSystem = {
    scheme: 'candidate',
    status: (path) => fs.status(path),
    list: (path) => fs.list(path),
    mkdirs: (path, options) => fs.mkdirs(path, options),
    create: (path, options) => fs.create(path, options),
    read: (path, range) => fs.read(path, range),
    rename: (from, to) => fs.rename(from, to),
    delete: (path, options) => fs.delete(path, options),
    blockLocations: (path) => fs.blockLocations(path),
  };
  const workingDirectories = ['candidate', 'hdfs'].map((scheme) => ({ scheme, path: '/' }));
  return { fileSystems: [candidate], workingDirectories };
}

/** Counts words, restarts everything, and then copies the counts with a second job. */
export async function expectTwoJobs(subject: FileSystemSubject): Promise<void> {
  const { fs, at, put, fixture } = subject;
  const inputs = {
    'in/a': 1600,
    'in/b 50% é': 300,
    'in/empty': 0,
    'more/1.txt': 9,
    'more/2.txt': 9,
  };
  const words: string[] = [];
  for (const [name, lines] of Object.entries(inputs))
    words.push(...(await writeWords(fs, at(name), lines)));
  for (const name of ['in/_logs', 'in/.a.crc', 'more/3.csv'])
    await put(name, Buffer.from('unwanted\n'));

  const count = {
    job: wordCountJob('_r_000001_0'),
    input: [at('in'), at('more/*.txt')],
    output: at('out/counts'),
    reducers: REDUCERS,
  };
  await runOnNewCluster(subject, count);
  await expectCounts(fs, count, words);

  const restarted = await (fixture.crash
    ? subject.crash()
    : fixture.location
      ? subject.reopen()
      : subject);
  // A crash may undo the delete of this (FS-47).
  await restarted.fs.delete(at('out/counts/_temporary'), { recursive: true });
  await expectCounts(restarted.fs, count, words);
  const copy = {
    job: new BundledJob('copy', { code: COPY }),
    input: count.output,
    output: at('out/copy'),
    reducers: 0,
    conf: { 'howdah.speculative.lag.ms': '0', 'mapred.min.split.size': '65536' },
  };
  await runOnNewCluster(restarted, copy);
  await expectCopy(restarted);
  const again = (): Promise<void> => runOnNewCluster(restarted, count);
  await expectCode('A job whose output exists', again, 'ALREADY_EXISTS');
  await expectCounts(restarted.fs, count, words);
}

async function runOnNewCluster(
  { fs, trial }: FileSystemSubject,
  request: JobRequest<BundledJob>,
): Promise<void> {
  const failures: string[] = [];
  const cluster = await wireCluster({
    transport: inproc(),
    storage: memory,
    scheduler: fifo(),
    clock: trial.clock,
    random: systemRandom,
    loader: nodeJobLoader(),
    conf,
    onEvent(event: HowdahEvent) {
      if (event.type === 'attempt.ended' && event.state === 'FAILED')
        failures.push(`${event.attempt} failed: ${event.diagnostics}`);
    },
    ...onFileSystem(fs),
  });
  trial.defer(() => cluster.stop());
  await cluster.runJob(request);
  await cluster.stop();
  // Its retry would otherwise hide the adapter's bug.
  const unplanned = failures.find((failure) => !failure.includes('on purpose'));
  expectThat(unplanned === undefined, String(unplanned));
}

async function expectCopy({ fs, at }: FileSystemSubject): Promise<void> {
  const parts = (folder: string, type: string): string[] =>
    upTo(REDUCERS).map((part) => at(`out/${folder}/part-${type}-0000${part}`));
  const listed = (await fs.list(at('out/copy'))).map(({ path }) => path);
  expectNames("The second job's output", listed, [at('out/copy/_SUCCESS'), ...parts('copy', 'm')]);
  // Maps are numbered by the size of their splits, so the parts may be in another order.
  const textsOf = async (paths: string[]): Promise<string[]> =>
    (await Promise.all(paths.map((path) => readWhole(fs, path)))).map(String).sort();
  const [copies, originals] = [
    await textsOf(parts('copy', 'm')),
    await textsOf(parts('counts', 'r')),
  ];
  const isSame = copies.every((text, index) => text === originals[index]);
  expectThat(isSame, "The second job's output is not a copy of its input.");
}
