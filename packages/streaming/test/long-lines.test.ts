import { MAX_LINE_BYTES } from '@howdah/io';
import { expect, test } from 'vitest';
import { linesOf } from '../src/lines.js';

async function* printed(...rest) {
  const mib = Buffer.alloc(1024 * 1024, 'a');
  for (let count = 0; count < MAX_LINE_BYTES; count += mib.length) yield mib;
  yield* rest.map((text) => Buffer.from(text));
}

test('a script may print the longest line of input with a value after it, but not much more', async () => {
  const { value } = await linesOf(printed('\t1\n')).next();
  expect(value.ends).toEqual([MAX_LINE_BYTES + 2]);
  await expect(linesOf(printed('a'.repeat(100_000))).next()).rejects.toThrow(/64 MiB/);
});
