/* The program of a task process: Hadoop's `Child`. It runs attempts of one job, one at a time. */
import { messageOf, type Environment, type LocalJob } from '@howdah/contracts';
import { connectHdfs } from '@howdah/hdfs-core';
import { explainThrown, TaskRunner, type Access } from '@howdah/mr-core';
import { RpcClient } from '@howdah/rpc';
import { loadAdapter } from './adapters.js';
import { nodeJobLoader } from './bundler.js';
import type { ClusterContact } from './child/messages.js';
import { hear, openUmbilical, tell } from './child/umbilical.js';
import { startWatchdog } from './child/watchdog.js';
import { DiskScratch } from './disk-scratch.js';
import { localFileSystem } from './local-file-system.js';
import { systemClock, systemRandom } from './system.js';

async function connect(job: LocalJob, cluster: ClusterContact): Promise<Access> {
  const environment: Environment = {
    transport: await (await loadAdapter('transport', cluster.transport))(),
    clock: systemClock,
    random: systemRandom,
    events: (event) => tell({ kind: 'event', event }),
    conf: job.conf,
  };
  return {
    fileSystems: [connectHdfs(environment, cluster), localFileSystem()],
    rpc: new RpcClient(environment, cluster.credentials),
    // The process ends with its job.
    close: () => undefined,
  };
}

async function main(): Promise<void> {
  const { job, cluster } = await hear('job');
  process.on('uncaughtException', (error) => {
    const place =
      "The job's code threw outside its functions, in a callback or a promise that nothing awaits.";
    tell({ kind: 'failed', diagnostics: `${place}\n${explainThrown(error, job.bundle)}` });
  });
  const access = await connect(job, cluster);
  const runner = new TaskRunner(nodeJobLoader());
  // A process is stopped by a signal, not asked to.
  const { signal } = new AbortController();
  for (;;) {
    const { task, directory } = await hear('task');
    const scratch = new DiskScratch(directory);
    process.chdir(scratch.workDirectory);
    const umbilical = openUmbilical();
    await runner.run({
      local: job,
      spec: task,
      umbilical,
      scratch,
      access,
      clock: systemClock,
      signal,
    });
    umbilical.cut();
    tell({ kind: 'done' });
  }
}

startWatchdog();
main().catch((error: unknown) => tell({ kind: 'failed', diagnostics: messageOf(error) }));
