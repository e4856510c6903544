import { LARGE_BYTES } from '@howdah/io/framework';
import { expect, test } from 'vitest';
import { withCluster } from '../../../cluster/test/support.js';

function* sum(word, counts) {
  yield [word, [...counts].reduce((total, count) => total + count)];
}
const wordCount = {
  map: (_, line) => line.split(' ').map((word) => [word, 1]),
  combine: sum,
  reduce: sum,
};

test.each(['fast', 'plain'])(
  'the %s sorter sorts and counts very long records with the rest',
  async (sorter) => {
    const [b, d] = ['b', 'd'].map((letter) => letter.repeat(LARGE_BYTES));
    await withCluster({ conf: { 'howdah.map.sorter': sorter } }, async ({ run }) => {
      const { text } = await run(wordCount, `e c\nc ${d} a\n${b}\nc\n${d}`);
      const rows = text
        .trimEnd()
        .split('\n')
        .map((line) => line.split('\t'));
      expect(rows.map(([word, count]) => [word[0], word.length, count])).toEqual([
        ['a', 1, '1'],
        ['b', LARGE_BYTES, '1'],
        ['c', 1, '3'],
        ['d', LARGE_BYTES, '2'],
        ['e', 1, '1'],
      ]);
      expect(rows[1][0] === b && rows[3][0] === d).toBe(true);
    });
  },
);
