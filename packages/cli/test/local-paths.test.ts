import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../../test/support/command.js';

const JOB = `import { readFileSync } from 'node:fs';
export default { map: (_, line) => [[line, readFileSync('side', 'utf8')]] };`;

test("`..` after a link leads above its target, in each of a job's paths", async () => {
  const far = { 'far/real/x': '', 'far/in': 'far\n', 'far/side': 'FAR', 'far/job.mjs': JOB };
  const { cwd, howdah, list, read } = workspace({ ...far, in: 'near\n', side: 'NEAR' });
  symlinkSync('far/real', join(cwd, 'link'));
  const line = 'run @job.mjs @in @out --files @side --trace @trace';
  expect((await howdah(...line.replaceAll('@', 'link/../').split(' '))).code).toBe(0);
  expect(read('far/out/part-m-00000')).toBe('far\tFAR\n');
  expect(list('far')).toContain('trace');
  expect(list()).toEqual(['far', 'in', 'link', 'side']);
});
