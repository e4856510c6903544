/* The costly last stage of a scheduler: several users' jobs at once, and a new JobTracker. */
import type { JobRequest } from '@howdah/cluster';
import type { Trial } from '../clause.js';
import { Monitor } from './monitor.js';
import { startProcessCluster } from './process-cluster.js';
import { expectCounts, wordCountJob, writeWords } from './word-count-job.js';

const INPUT = '/in.txt';

const conf = {
  'mapred.tasktracker.map.tasks.maximum': '2',
  'mapred.tasktracker.reduce.tasks.maximum': '1',
  'mapred.map.max.attempts': '2',
  'mapred.reduce.max.attempts': '2',
};

interface UserJob {
  readonly user: string;
  readonly priority: string;
  readonly maps: number;
  /** As for `wordCountJob`. */
  readonly failing?: string;
}

/** They are small, since each task may cost a process. */
const AT_ONCE: readonly UserJob[] = [
  { user: 'ann', priority: 'NORMAL', maps: 2, failing: '_m_000001_0' },
  { user: 'bob', priority: 'HIGH', maps: 1, failing: '_r_000000_0' },
  { user: 'cy.lee', priority: 'LOW', maps: 1 },
];
const RESUMED: UserJob = { user: 'dee', priority: 'NORMAL', maps: 1 };

/**
 * Runs three users' jobs at once on daemon processes, and then one during which the JobTracker is killed.
 * @param idleMs - How long the scheduler may keep the cluster idle on purpose.
 */
export async function expectSeveralUsers(
  scheduler: string,
  idleMs: number,
  trial: Trial,
): Promise<void> {
  // No retry hides a scheduler's mistake: the JobTracker fails the jobs, with the reason.
  const monitor = new Monitor(trial, { isFault: () => false, idleMs });
  const cluster = await startProcessCluster({ scheduler, conf }, monitor, trial);
  const { hdfs } = await cluster.connect();
  const words = await monitor.step('the writing of the input', () => writeWords(hdfs, INPUT, 100));

  async function run(
    { user, priority, maps, failing }: UserJob,
    onStatus?: JobRequest<unknown>['onStatus'],
  ): Promise<void> {
    const client = await cluster.connect({ user });
    const request = { input: INPUT, output: `/user/${user}/counts`, reducers: 1 };
    const conf = { 'mapred.job.priority': priority, 'mapred.map.tasks': String(maps) };
    await client.runJob({ job: wordCountJob(failing), ...request, conf, onStatus });
    await expectCounts(client.hdfs, request, words);
  }

  await monitor.step("the run of three users' jobs, in which two attempts fail", () =>
    Promise.all(AT_ONCE.map((job) => run(job))),
  );

  let resumed!: Promise<void>;
  await monitor.step('the submission of another job', () => {
    return new Promise((resolve, reject) => void (resumed = run(RESUMED, resolve)).catch(reject));
  });
  await monitor.step('the restart after a SIGKILL of the jobtracker', async () => {
    await cluster.kill(['jobtracker']);
    await cluster.start();
  });
  await monitor.step('the job that was running at the SIGKILL', () => resumed);
}
