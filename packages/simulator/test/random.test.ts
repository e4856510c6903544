import { seededRandom } from '@howdah/simulator';
import { expect, test } from 'vitest';
import { upTo } from './support.js';

const draws = (random) => upTo(5).map(() => random.next());

/** Pearson's statistic for 16 equal bins. Uniform numbers exceed 45 once in 10,000 times. */
function chiSquare(values) {
  const expected = values.length / 16;
  const counts = upTo(16).map(
    (bin) => values.filter((value) => Math.floor(value * 16) === bin).length,
  );
  return counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
}

test('a seed gives the same draws in every process and version, so that old seeds replay', () => {
  const random = seededRandom(1);
  expect([random.next(), ...random.fork('disk').bytes(3)]).toMatchInlineSnapshot(`
    [
      0.7895422304161668,
      170,
      249,
      236,
    ]
  `);
  expect(draws(seededRandom('1'))).toEqual(draws(seededRandom(1)));
});

test('a fork depends on its seed and its names, and on no draw', () => {
  const used = seededRandom(1);
  draws(used);
  draws(used.fork('b'));
  expect(draws(used.fork('a'))).toEqual(draws(seededRandom(1).fork('a')));
  const sources = [
    seededRandom(1),
    used.fork('a'),
    used.fork('ab'),
    used.fork('a').fork('b'),
    seededRandom(2).fork('a'),
  ];
  expect(new Set(sources.flatMap(draws)).size).toBe(25);
});

test('draws are uniform: within one source, across neighbouring seeds and across similar names', () => {
  const random = seededRandom(1);
  expect(chiSquare(upTo(8000).map(random.next))).toBeLessThan(45);
  expect(chiSquare([...random.bytes(8000)].map((byte) => byte / 256))).toBeLessThan(45);
  expect(chiSquare(upTo(8000).map((seed) => seededRandom(seed).next()))).toBeLessThan(45);
  expect(chiSquare(upTo(8000).map((n) => random.fork(`node${n}`).next()))).toBeLessThan(45);
});

test('below, between, pick and shuffle reach all of their range and nothing else', () => {
  const random = seededRandom(1);
  const seen = (draw) => [...new Set(upTo(200).map(draw))].sort();
  expect(seen(() => random.below(3))).toEqual([0, 1, 2]);
  expect(seen(() => Math.floor(random.between(2, 5)))).toEqual([2, 3, 4]);
  expect(seen(() => random.pick(['a', 'b']))).toEqual(['a', 'b']);
  expect(seen(() => random.shuffle([1, 2, 3]).join(''))).toEqual([
    '123',
    '132',
    '213',
    '231',
    '312',
    '321',
  ]);
});
