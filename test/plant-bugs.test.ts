import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUGS, plant } from '../scripts/plant-bugs/bugs.js';

test.each(BUGS)('there is still one place for the bug: $name', (bug) => {
  const source = readFileSync(new URL(`../${bug.file}`, import.meta.url), 'utf8');
  expect(plant(bug, source)).not.toBe(source);
  expect(() => plant(bug, '')).toThrow('not 0 times');
});
