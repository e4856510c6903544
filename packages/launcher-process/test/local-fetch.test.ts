import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DATA_FILE, writeIndex } from '@howdah/mr-core/engine';
import { workspace } from '../../../test/support/command.js';
import { localFetch } from '../src/child/local-fetch.js';
import { DiskScratch } from '../src/disk-scratch.js';

test("a reduce reads its own segment from whichever TaskTracker's folder has the map", async () => {
  const { cwd } = workspace();
  const trackers = [join(cwd, 'a'), join(cwd, 'b')];
  const attempt = 'attempt_202601010000_0001_m_000000_1';
  const scratch = await DiskScratch.create(join(trackers[1], attempt));
  const file = await scratch.create(DATA_FILE);
  await file.write(Buffer.from('firstsecond'));
  await file.close();
  await writeIndex(scratch, [
    { offset: 0, sizeBytes: 5 },
    { offset: 5, sizeBytes: 6 },
  ]);

  const fetch = localFetch(trackers, 1);
  const { sizeBytes, chunks } = await fetch({ attempt, map: 0 });
  expect([sizeBytes, Buffer.concat([...chunks]).toString()]).toEqual([6, 'second']);
  await expect(fetch({ attempt: attempt.replace(/1$/, '0'), map: 0 })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
});
