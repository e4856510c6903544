/** A user's TypeScript jobs, each with what it makes of {@link INPUT}. */
export const JOBS = {
  'wordcount.ts': {
    output: 'be\t2\nnot\t1\nor\t1\nto\t2\n',
    source: `import { defineJob } from 'howdah';

function* sum(word: string, counts: Iterable<number>) {
  let total = 0;
  for (const count of counts) total += count;
  yield [word, total] as const;
}

export default defineJob({
  *map(offset, line) {
    for (const word of line.match(/\\S+/g) ?? []) yield [word, 1] as const;
  },
  combine: sum,
  reduce: sum,
});
`,
  },
  // Every type here is inferred.
  'inline.ts': {
    output: 'BE\t2.0\nNOT\t1.0\nOR\t1.0\nTO\t2.0\n',
    source: `import { defineJob } from 'howdah';

export default defineJob({
  *map(_offset, line) {
    for (const word of line.split(' ')) yield [word, 1];
  },
  *combine(word, counts) {
    yield [word, [...counts].reduce((a, b) => a + b)];
  },
  *reduce(word, counts) {
    yield [word.toUpperCase(), [...counts].reduce((a, b) => a + b).toFixed(1)];
  },
});
`,
  },
};

export const INPUT = 'to be or\nnot to be\n';

/** Its reduce takes the map's numbers for strings. */
export const MISTYPED_JOB = `import { defineJob } from 'howdah';

export default defineJob({
  *map(_offset, line) {
    yield [line, 1];
  },
  *reduce(line, counts) {
    for (const count of counts) yield [line, count.toUpperCase()];
  },
});
`;
