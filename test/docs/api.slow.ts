import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildApi } from '../../site/build/api.js';
import { workspace } from '../support/command.js';
import { ROOT } from './pages.js';

const SOURCE = `
/** It has a comment, which points to {@link Shape}. */
export function documented(): void {}
export function bareFunction(): void {}
export const bareConstant = 1;
export type BareType = string;
/** A shape. */
export interface Shape {
  bareProperty: number;
  bareMethod(): void;
}
/** See {@link nothing}. */
export class Misled {}
`;

test('an export or a method with no doc comment, or a link to nothing, fails the reference, but a bare field does not', async () => {
  const { cwd } = workspace({
    'index.ts': SOURCE,
    'typedoc.json': JSON.stringify({
      extends: join(ROOT, 'typedoc.json'),
      tsconfig: 'tsconfig.json',
      readme: 'none',
    }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { lib: ['es5'], types: [] } }),
  });
  const { problems, symbols } = await buildApi(
    cwd,
    join(cwd, 'api'),
    new Map([[join(cwd, 'index.ts'), 'sample']]),
  );
  expect(problems.map((problem) => /bare\w+|nothing|$/i.exec(problem)[0]).sort()).toEqual([
    'BareType',
    'bareConstant',
    'bareFunction',
    'bareMethod',
    'nothing',
  ]);
  expect(symbols).toContainEqual({
    url: 'api/functions/sample.documented.html',
    title: 'documented',
    file: expect.stringMatching(/index\.ts$/),
    page: 'sample',
    text: 'It has a comment, which points to Shape.',
  });
});
