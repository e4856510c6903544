import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from './checkout.js';

/** The fields of an object of a class that is compiled under one of the repository's files. */
async function fieldsUnder(tsconfig) {
  const { outputFiles } = await build({
    stdin: { contents: 'class Row { a?: number; b = 1 } Object.keys(new Row())', loader: 'ts' },
    tsconfig: join(ROOT, tsconfig),
    write: false,
  });
  return (0, eval)(`{${outputFiles[0].text}}`);
}

test("users' classes in a clone have standard fields, though Howdah's own do not", async () => {
  expect(await fieldsUnder('tsconfig.json')).toEqual(['a', 'b']);
  expect(await fieldsUnder('packages/mr-core/tsconfig.json')).toEqual(['b']);
});
