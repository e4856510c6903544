import { expect, test } from 'vitest';
import { cases } from '../../bench/cases.js';
import { formatFigures, judgeFigures } from '../../bench/report.js';
import { workspace } from '../support/command.js';

test('a figure misses on either side of its target, and one with none is not judged', () => {
  const figure = { what: 'speed', value: 59, unit: '%' };
  const rows = judgeFigures(
    'a',
    [{ atLeast: 60 }, { atMost: 58 }, { atMost: 59 }, {}].map((target) => ({
      ...figure,
      ...target,
    })),
  );
  expect(rows.map(({ isMet }) => isMet)).toEqual([false, false, true, undefined]);
  expect(formatFigures(rows).match(/MISSED/g)).toHaveLength(2);
});

test.each([
  ['hdfs-memory', 7],
  ['hdfs-speed', 5],
  ['namenode-calls', 10],
  ['namenode-size', 6],
])('the case %s runs, at a tiny scale', async (name, count) => {
  const setting = {
    scale: 0.002,
    rounds: 1,
    folder: workspace().cwd,
    signal: new AbortController().signal,
  };
  const figures = await cases[name].figures(setting);
  expect(figures.map(({ value }) => Number.isFinite(value))).toEqual(Array(count).fill(true));
});
