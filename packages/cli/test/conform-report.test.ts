import { expect, test } from 'vitest';
import { reportOf } from '../src/conform/report.js';

test.each([
  { level: 'SHOULD', broken: 'MUST', conforms: false },
  { level: 'MUST', broken: 'SHOULD', conforms: true },
])('a $level that finds a $broken broken counts as the $broken', ({ level, broken, conforms }) => {
  const result = { id: 'NET-30', level, status: 'failed', breaks: { id: 'NET-9', level: broken } };
  expect(reportOf('transport', 'mine.ts', { seed: 1 }, [result]).conforms).toBe(conforms);
});
