import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { planOf, play } from '@howdah/simulator';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { upTo } from './support.js';
import { runWorkload } from './workload.js';

test('a seed gives one trace, even beside other simulations, and another seed another', async () => {
  const alone = await runWorkload(7);
  const [first, other, second] = await Promise.all([7, 8, 7].map((seed) => runWorkload(seed)));
  expect(alone.trace.length).toBeGreaterThan(300);
  expect([first, second]).toEqual([alone, alone]);
  expect(other.trace).not.toEqual(alone.trace);
});

test('a bundle for browsers gives that trace too, with no timer, date or randomness of its own, and lets its process end', async () => {
  const seed = upTo(100).find((one) => planOf(one).jobs.length > 0);
  const { outputFiles } = await build({
    stdin: {
      contents: `
        import { planOf, play } from '@howdah/simulator';
        import { runWorkload } from './workload.js';
        for (const name of ['setTimeout', 'setInterval', 'setImmediate']) globalThis[name] = undefined;
        Date.now = undefined;
        Math.random = undefined;
        console.log(JSON.stringify([await runWorkload(7), await play(planOf(${seed}))]));`,
      resolveDir: import.meta.dirname,
    },
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'browser',
    conditions: ['howdah-source'],
  });
  const running = promisify(execFile)(process.execPath, ['--input-type=module'], {
    timeout: 60_000,
  });
  running.child.stdin.end(outputFiles[0].text);
  const { stdout } = await running;
  expect(JSON.parse(stdout)).toEqual([await runWorkload(7), await play(planOf(seed))]);
});

test('a server that syncs before it answers loses no data, and one that does not sync loses some', async () => {
  for (const seed of upTo(10)) {
    const careful = await runWorkload(seed);
    expect(careful.acknowledged).toBeGreaterThan(20);
    expect(careful.lost).toEqual([]);
  }
  expect((await runWorkload(0, { isCareless: true })).lost).not.toEqual([]);
});
