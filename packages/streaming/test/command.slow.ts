import { expect, test } from 'vitest';
import { allGone, course, ONE_ATTEMPT, PIDS, SPAWN } from './command/support.js';

test('a task timeout ends every descendant of a script', async () => {
  const { attempt } = course({ in: 'a\n', 'map.sh': `${SPAWN} sleep 600 | cat` });
  const { code, stderr } = await attempt(
    '-mapper',
    'map.sh',
    '-D',
    'mapred.task.timeout=8000',
    ...ONE_ATTEMPT,
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining('mapred.task.timeout')]);
  await allGone(PIDS.exec(stderr));
});

test('a script whose output never ends fails once, and its background process is named', async () => {
  const { attempt } = course({ in: 'a\n', 'map.sh': `${SPAWN} (sleep 600; echo late) & cat` });
  const { code, stderr } = await attempt('-mapper', 'map.sh');
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/left a background process \(sh .*map.sh/),
  ]);
  expect(stderr).not.toContain('_m_000000_1');
  await allGone(PIDS.exec(stderr));
});
