/* The program of a task process: Hadoop's `Child`. It runs attempts of one job, one at a time. */
import { on } from 'node:events';
import { messageOf, type Environment, type LocalJob, type Umbilical } from '@howdah/contracts';
import { connectHdfs } from '@howdah/hdfs-core';
import { explainThrown, TaskRunner, type Access } from '@howdah/mr-core';
import { RpcClient } from '@howdah/rpc';
import { loadAdapter } from './adapters.js';
import { nodeJobLoader } from './bundler.js';
import type { ClusterContact, FromChild, ToChild } from './child/messages.js';
import { startWatchdog } from './child/watchdog.js';
import { DiskScratch } from './disk-scratch.js';
import { localFileSystem } from './local-file-system.js';
import { systemClock, systemRandom } from './system.js';

const inbox = on(process, 'message');

/** Node writes to the channel at once, so this needs no turn of the event loop. */
function tell(message: FromChild): void {
  process.send!(message);
}

async function hear<Kind extends ToChild['kind']>(kind: Kind): Promise<ToChild & { kind: Kind }> {
  const [message] = (await inbox.next()).value as [ToChild];
  if (message.kind !== kind) throw new Error(`Expected ${kind} but heard ${message.kind}.`);
  return message as ToChild & { kind: Kind };
}

const umbilical: Umbilical = {
  statusUpdate: (status) => tell({ kind: 'statusUpdate', status }),
  report: (event) => tell({ kind: 'report', event }),
  async mapCompletions(from) {
    tell({ kind: 'mapCompletions', from });
    return (await hear('mapCompletions')).completions;
  },
  async commitPending() {
    tell({ kind: 'commitPending' });
    await hear('commitGranted');
  },
};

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
    await runner.run({
      local: job,
      spec: task,
      umbilical,
      scratch,
      access,
      clock: systemClock,
      signal,
    });
    tell({ kind: 'done' });
  }
}

startWatchdog();
main().catch((error: unknown) => tell({ kind: 'failed', diagnostics: messageOf(error) }));
