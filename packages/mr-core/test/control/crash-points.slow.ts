import { test } from 'vitest';
import { crashUnderFailingJob, crashUnderGoodJob } from './crash-points.js';

test('a crash of the JobTracker at any step of a job changes nothing', () => crashUnderGoodJob(1));

test('a crash at any step of a failing job leaves nothing of it', () => crashUnderFailingJob(1));
