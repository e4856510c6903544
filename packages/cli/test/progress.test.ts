import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { JobProgress } from '../src/run/progress.js';

test.each([40, 80])('a terminal of %i columns shows both percentages', (columns) => {
  const terminal = Object.assign(new PassThrough(), { isTTY: true, columns });
  const progress = new JobProgress(terminal);
  progress.show({ job: 'job_1', name: 'a', mapProgress: 1, reduceProgress: 1, failures: [] });
  progress.stop();
  expect(String(terminal.read())).toContain('█  map 100% reduce 100%');
});
