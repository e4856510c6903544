import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cases } from '../bench/cases.js';
import { measure } from '../bench/measure.js';
import { procFiles, psCommand } from '../bench/processes.js';
import { formatHeadline, formatTable, judge } from '../bench/report.js';
import { runRounds } from '../bench/rounds.js';
import { workspace } from './support/command.js';

const node = (script, ...args) => ({ program: process.execPath, args: ['-e', script, ...args] });

describe('measuring a command', () => {
  const listers = Object.entries({ psCommand, ...(process.platform === 'linux' && { procFiles }) });

  test.each(listers)('%s sees the memory and CPU time of a detached child', async (_, lister) => {
    const child = `
      const held = Buffer.alloc(300e6, 1);
      while (process.cpuUsage().user < 1.5e6) held.fill(2, 0, 1e6);`;
    const parent = `child_process.spawn(process.execPath, ['-e', process.argv[1]], { detached: true })`;
    const { peakBytes, cpuSeconds } = await measure(node(parent, child), lister);
    expect(peakBytes).toBeGreaterThan(300e6);
    expect(cpuSeconds).toBeGreaterThan(1.4);
  });

  test.each(listers)('%s leaves out processes that are not the command', async (_, lister) => {
    const held = Buffer.alloc(300e6, 1);
    expect((await measure(node('0'), lister)).peakBytes).toBeLessThan(held.length);
  });

  test('a command that fails is an error, with what it printed', async () => {
    await expect(measure(node('throw Error("no" + "pe")'))).rejects.toThrow('nope');
  });
});

describe('judging a case', () => {
  const runs = (name, seconds, peakBytes = 1e6) => ({
    name,
    runs: seconds.map((wallSeconds) => ({ wallSeconds, cpuSeconds: 1, peakBytes })),
  });
  const targets = { limitMb: 400, timesAsFast: { Hadoop: 1.5 } };

  test('the ratio is the median of the rounds, and only peers with a target are judged', () => {
    const results = [runs('Howdah', [1, 2, 9]), runs('Hadoop', [2, 8, 9]), runs('sort', [1, 1, 1])];
    expect(judge('a', targets, results)).toMatchObject([
      { isMet: true },
      { ratio: 2, isMet: true },
      expect.not.objectContaining({ isMet: expect.anything() }),
    ]);
  });

  test.each([
    [11, true],
    [13, false],
  ])('%d times as long as on a tenth of the input is met: %s', (seconds, isMet) => {
    const rows = judge('a', { timesAsLong: { tenth: 12 } }, [
      runs('Howdah', [seconds]),
      runs('tenth', [1]),
    ]);
    expect(rows[1]).toMatchObject({ ratio: expect.closeTo(seconds), isMet });
  });

  test('a target of CPU time does not look at wall time', () => {
    const judged = (cpuSeconds) =>
      judge('a', { timesTheCpu: { loop: 1.5 } }, [
        { name: 'Howdah', runs: [{ wallSeconds: 0.1, cpuSeconds, peakBytes: 1 }] },
        runs('loop', [1]),
      ])[1];
    expect(judged(1.4)).toMatchObject({ ratio: expect.closeTo(1.4), isMet: true });
    expect(judged(1.6)).toMatchObject({ ratio: expect.closeTo(1.6), isMet: false });
  });

  test('a target whose peer did not run is not met', () => {
    const rows = judge('a', { ...targets, needs: '--jar' }, [runs('Howdah', [1])]);
    expect(rows.map(({ isMet }) => isMet)).toEqual([true, false]);
    expect(formatTable(rows)).toContain('NOT COMPARED: needs --jar');
    expect(formatHeadline(rows)).toBe('a was not compared with Hadoop.');
  });

  test('the headline has the slowest ratio and the geometric mean', () => {
    const rows = [
      ...judge('a', targets, [runs('Howdah', [1]), runs('Hadoop', [8]), runs('sort', [0.1])]),
      ...judge('b', targets, [runs('Howdah', [1]), runs('Hadoop', [2])]),
      ...judge('c', { timesAsLong: { Hadoop: 3 } }, [runs('Howdah', [2]), runs('Hadoop', [1])]),
    ];
    expect(formatHeadline(rows).split('\n')).toEqual([
      'Times as fast as Hadoop, all cases (3): slowest 0.50 (c), geometric mean 2.00.',
      'Times as fast as Hadoop, cases with a least ratio (2): slowest 2.00 (b), geometric mean 4.00.',
    ]);
  });

  test('too much memory and too little speed are both misses', () => {
    const rows = judge('a', targets, [runs('Howdah', [1], 401e6), runs('Hadoop', [1.4])]);
    expect(rows.map(({ isMet }) => isMet)).toEqual([false, false]);
    expect(formatTable(rows).match(/MISSED/g)).toHaveLength(2);
  });
});

test.each(['one-key', 'one-record'])('%s accepts the right output and no other', async (name) => {
  const folder = workspace().cwd;
  const [flood] = cases[name].contenders({ scale: 0.001, folder });
  const run = (contender) => runRounds([contender], { rounds: 1, folder, onRun() {} });
  expect(await run(flood)).toMatchObject([{ runs: [{ peakBytes: expect.any(Number) }] }]);

  function afterDamage(output) {
    writeFileSync(`${output}/part-extra`, '0\t1 0\n');
    return flood.isRight(output);
  }
  await expect(run({ ...flood, isRight: afterDamage })).rejects.toThrow('output is wrong');
});
