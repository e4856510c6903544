import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkJob } from '@howdah/job-check';
import { runJob } from '@howdah/supervisor';
import { expect, test } from 'vitest';
import { workspace } from '../../../test/support/command.js';

/** A job whose own output format writes `data`, which is source code, when its task ends. */
function jobThatWrites(data: string) {
  const { cwd } = workspace({
    'in.txt': 'a\n',
    'job.mjs': `export default {
      map: (_offset, line) => [[line, 1]],
      output: {
        async open({ name, create }) {
          const file = await create(name);
          const close = () => file.write(${data}).then(() => file.close());
          return { collect() {}, isFull: false, async drain() {}, close };
        },
      },
    };`,
  });
  return {
    job: join(cwd, 'job.mjs'),
    input: join(cwd, 'in.txt'),
    output: join(cwd, 'out'),
    transport: 'inproc',
    conf: { 'mapred.map.max.attempts': '1' },
  } as const;
}

const ADVICE = /Uint8Array.*TextEncoder/s;

test("a job's own output format writes bytes", async () => {
  const request = jobThatWrites("new TextEncoder().encode('text')");
  await runJob(request);
  expect(readFileSync(join(request.output, 'part-m-00000'), 'utf8')).toBe('text');
});

test('one that writes a string fails the job, with the way to write text', async () => {
  await expect(runJob(jobThatWrites("'text'"))).rejects.toThrow(ADVICE);
});

test('the job checker, whose files are in memory, reports the same error', async () => {
  const { checks } = await checkJob(jobThatWrites("'text'"));
  expect(checks[0]).toMatchObject({ status: 'failed', cause: expect.stringMatching(ADVICE) });
});
