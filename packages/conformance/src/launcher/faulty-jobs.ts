/* Jobs during which an attempt fails, a job is killed and the TaskTracker restarts. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BundledJob } from '@howdah/cluster';
import type { LauncherFactory } from '@howdah/launcher-process';
import { temporaryFolder } from '@howdah/processes';
import type { Trial } from '../clause.js';
import { expectCode, expectEqual } from '../expect.js';
import { upTo } from '../payloads.js';
import { readWhole } from '../read-whole.js';
import { jobCode } from './jobs.js';
import { startNode } from './one-node.js';
import { filesBelow } from './observations.js';

const WORDS = upTo(12_000).map((index) => `word${index ** 2 % 1009}`);

/** Counts words by the key `weight`. With `hasFaults`, map 0 fails once, and the reduces wait for `go`. */
const WEIGHTED_COUNT = `return {
  *map(_offset, word, { conf }) { yield [word, Number(conf.weight)]; },
  cleanupMap({ conf, attempt }) {
    if (conf.hasFaults && attempt.endsWith('_000000_0')) throw new Error('The first attempt fails.');
  },
  async cleanupReduce({ conf }) { if (conf.hasFaults) await (mark('reduced'), gate('go')); },
  *reduce(word, counts) { yield [word, [...counts].reduce((a, b) => a + b)]; },
};`;

const ENDLESS = "return { async map() { mark('endless'); await gate('never'); return []; } };";

/** Runs three jobs of two users through those faults, and expects the right output and no other failure. */
export async function expectJobsThroughFaults(
  factory: LauncherFactory,
  trial: Trial,
): Promise<void> {
  const folder = await temporaryFolder();
  trial.defer(folder.remove);
  const [marks, directory] = [join(folder.path, 'marks'), join(folder.path, 'tracker')];
  mkdirSync(marks);
  const failures: string[] = [];
  const node = await startNode(factory, directory, trial, (event) => {
    if (event.type === 'attempt.ended' && event.state === 'FAILED')
      failures.push(`${event.diagnostics}`);
    if (event.type === 'tasktracker.trouble' && event.reason.includes('remove'))
      failures.push(event.reason);
  });
  const first = await node.startTracker();
  const killer = new AbortController();
  const atEnd = new AbortController();
  const runs: Promise<unknown>[] = [];

  async function run(
    user: string,
    body: string,
    keys: Record<string, string>,
    signal = atEnd.signal,
  ): Promise<string> {
    const client = node.clientOf(user);
    const [input, output] = ['in', 'out'].map((name) => `/user/${user}/${name}${runs.length}`);
    const writer = await client.hdfs.create(input!);
    await writer.write(Buffer.from(`${WORDS.join('\n')}\n`));
    await writer.close();
    const job = new BundledJob('count', { code: jobCode(marks, body) });
    await client.runJob({ job, input, output: output!, reducers: 1, conf: keys, signal });
    return Buffer.from(await readWhole(client.hdfs, `${output}/part-r-00000`)).toString();
  }
  function submit(...args: Parameters<typeof run>): Promise<string> {
    const running = run(...args);
    runs.push(running.catch(() => undefined));
    return running;
  }
  async function untilMarked(name: string, running: Promise<unknown>): Promise<void> {
    while (!existsSync(join(marks, name))) await Promise.race([running, sleep(10)]);
  }

  try {
    const faulty = submit('alice', WEIGHTED_COUNT, { weight: '1', hasFaults: 'yes' });
    await untilMarked('reduced', faulty);
    const endless = submit('bob', ENDLESS, { 'mapred.max.split.size': '1000000' }, killer.signal);
    await untilMarked('endless', endless);
    killer.abort();
    await expectCode('The job that was killed', () => endless, 'JOB_KILLED');

    await first.stop();
    const second = await node.startTracker();
    const plain = submit('bob', WEIGHTED_COUNT, { weight: '2' });
    writeFileSync(join(marks, 'go'), '');
    expectCounts(await faulty, 1);
    expectCounts(await plain, 2);
    await second.stop();
  } finally {
    for (const controller of [killer, atEnd]) controller.abort();
    await Promise.all(runs);
  }
  const unexpected = failures.filter((reason) => !reason.includes('The first attempt fails.'));
  expectEqual('The failures that no job caused', unexpected, []);
  expectEqual("The files in the stopped TaskTracker's folder", filesBelow(directory), []);
}

function expectCounts(output: string, weight: number): void {
  const counts = new Map<string, number>();
  for (const word of WORDS.toSorted()) counts.set(word, (counts.get(word) ?? 0) + weight);
  const right = [...counts].map(([word, count]) => `${word}\t${count}`);
  const lines = output.split('\n').slice(0, -1);
  for (const [index, line] of right.entries())
    expectEqual(`Line ${index + 1} of the output`, lines[index], line);
  expectEqual('The number of lines in the output', lines.length, right.length);
}
