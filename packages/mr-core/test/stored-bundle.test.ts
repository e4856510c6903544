import { expect, test } from 'vitest';
import { JobLoader } from '@howdah/mr-core';

test('a job that release 0.1 staged finds the job API under the name that it had then', async () => {
  const code = `return require('@howdah/mr-core/api').defineJob({ name: 'staged' });`;
  const [job] = await new JobLoader().load({ code });
  expect(job.name).toBe('staged');
});
