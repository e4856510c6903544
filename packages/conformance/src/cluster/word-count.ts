import { BundledJob, wireCluster, type ClusterOptions } from '@howdah/cluster';
import { childPath, type Clock, type FileSystem } from '@howdah/contracts';
import { nodeJobLoader } from '@howdah/loader';
import { fifo } from '@howdah/scheduler-fifo';
import { memory } from '@howdah/storage-memory';
import { systemRandom } from '@howdah/system';
import { inproc } from '@howdah/transport-inproc';
import { Subscription } from 'rxjs';
import type { Trial } from '../clause.js';
import { expectEqual, expectThat, show } from '../expect.js';
import { KIB, upTo } from '../payloads.js';
import { readWhole } from '../read-whole.js';

const BLOCK_BYTES = 64 * KIB;
const REDUCERS = 3;
const HOUR_MS = '3600000';

const conf = {
  'dfs.block.size': String(BLOCK_BYTES),
  'dfs.write.packet.size': '16k',
  'mapred.max.split.size': String(BLOCK_BYTES),
  'io.sort.mb': '0.03',
  // A retry would hide the adapter's bug.
  'mapred.map.max.attempts': '1',
  'mapred.reduce.max.attempts': '1',
  // A slow machine must not look like a dead node or a straggler.
  'dfs.socket.timeout': HOUR_MS,
  'heartbeat.recheck.interval': HOUR_MS,
  'dfs.heartbeat.interval': '60',
  'mapred.tasktracker.expiry.interval': HOUR_MS,
  'howdah.speculative.lag.ms': HOUR_MS,
};

const WORD_COUNT = `
  function* sum(word, counts) {
    let total = 0;
    for (const count of counts) total += count;
    yield [word, total];
  }
  return {
    *map(_offset, line) { for (const word of line.split(' ')) yield [word, 1]; },
    combine: sum,
    reduce: sum,
  };`;

/** The parts of a cluster, including the adapter under test. The rest are built-in and in memory. */
export interface Parts extends Partial<ClusterOptions> {
  readonly clock: Clock;
  /** Where the job's input and output go, if not to HDFS. */
  readonly files?: { readonly fileSystem: FileSystem; readonly root: string };
}

/** Counts the words of four blocks on three nodes, and expects the counts that a plain loop gives. */
export async function expectWordCount({ files, ...parts }: Parts, trial: Trial): Promise<void> {
  const cluster = await wireCluster({
    transport: inproc(),
    storage: memory,
    scheduler: fifo(),
    random: systemRandom,
    loader: nodeJobLoader(),
    slots: { map: 1, reduce: 1 },
    conf,
    ...parts,
    clock: stoppedAfter(trial, parts.clock),
  });
  trial.defer(() => cluster.stop());
  const { fileSystem, root } = files ?? { fileSystem: cluster.hdfs, root: '/' };
  const [input, output] = [childPath(root, 'in.txt'), childPath(root, 'out')];

  const lines = upTo(3000).map((line) =>
    upTo(10).map((at) => `word${(line * 10 + at) ** 2 % 4001}`),
  );
  const writer = await fileSystem.create(input);
  await writer.write(Buffer.from(lines.map((words) => `${words.join(' ')}\n`).join('')));
  await writer.close();
  const job = new BundledJob('wordcount', { code: WORD_COUNT });
  await cluster.runJob({ job, input, output, reducers: REDUCERS });

  const partPaths = upTo(REDUCERS).map((part) => childPath(output, `part-r-0000${part}`));
  const listed = (await fileSystem.list(output)).map(({ path }) => path);
  expectEqual("The job's output", listed, [childPath(output, '_SUCCESS'), ...partPaths]);
  const written = await Promise.all(partPaths.map((path) => readWhole(fileSystem, path)));
  expectCounts(Buffer.concat(written).toString(), lines.flat());
}

function expectCounts(output: string, words: readonly string[]): void {
  const expected = new Map<string, number>();
  for (const word of words) expected.set(word, (expected.get(word) ?? 0) + 1);
  for (const line of output.match(/.*\n|.+/g) ?? []) {
    const word = line.split('\t')[0]!;
    expectThat(expected.has(word), `The output has an unexpected line: ${show(line)}.`);
    expectEqual('A line of the output', line, `${word}\t${expected.get(word)}\n`);
    expected.delete(word);
  }
  expectEqual('The words that are missing from the output', [...expected.keys()], []);
}

/** A cluster that hangs cannot be stopped, and its heartbeats would keep the process alive. */
function stoppedAfter(trial: Trial, clock: Clock): Clock {
  const timers = new Subscription();
  trial.defer(() => timers.unsubscribe());
  return {
    now: () => clock.now(),
    schedule(...call: Parameters<Clock['schedule']>) {
      const timer = clock.schedule(...call);
      timers.add(timer);
      return timer;
    },
  } as Clock;
}
