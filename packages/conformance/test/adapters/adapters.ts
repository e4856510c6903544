import { clausesOf, hdfsFixture, localFixture } from '@howdah/conformance';
import { childProcessLauncher, inProcessDiskLauncher } from '@howdah/launcher-process';
import { capacity } from '@howdah/scheduler-capacity';
import { fair } from '@howdah/scheduler-fair';
import { fifo } from '@howdah/scheduler-fifo';
import { disk } from '@howdah/storage-disk';
import { memory } from '@howdah/storage-memory';
import { inproc } from '@howdah/transport-inproc';
import { tcp } from '@howdah/transport-tcp';
import shortestJobFirst from '../../../../examples/shortest-job-first/index.js';
import sqliteStorage from '../../../../examples/sqlite-storage/index.js';
import webSocketTransport from '../../../../examples/websocket-transport/index.js';
import { simulatedDisk, simulatedNetwork } from '../../../simulator/test/subjects.js';
import { webHdfsFixture } from '../../../webhdfs/test/support.js';

const adapter = (name, port, factory, profile?) => ({
  name,
  clauses: clausesOf(port, profile),
  options: typeof factory === 'function' ? { factory } : factory,
});

/** The correct adapters whose trials are cheap. */
export const inMemory = [
  adapter('inproc', 'transport', inproc),
  adapter('the simulated network', 'transport', simulatedNetwork()),
  adapter('memory', 'storage', () => memory({ capacityBytes: 16 * 2 ** 20 })),
  adapter('the simulated disk', 'storage', simulatedDisk()),
];

/** Those whose trials play out a workload, open sockets, sync files, or start daemons or processes. */
export const costly = [
  ...Object.entries({ fifo, fair, capacity }).map(([name, factory]) =>
    adapter(name, 'scheduler', factory, name),
  ),
  adapter('shortest job first', 'scheduler', shortestJobFirst),
  adapter('tcp', 'transport', tcp),
  adapter('WebSockets', 'transport', webSocketTransport),
  adapter('disk', 'storage', disk),
  adapter('SQLite', 'storage', sqliteStorage),
  adapter('the local file system', 'filesystem', localFixture),
  adapter('HDFS', 'filesystem', hdfsFixture),
  adapter('WebHDFS', 'filesystem', webHdfsFixture),
  adapter('the in-process launcher', 'launcher', inProcessDiskLauncher),
  adapter('the child-process launcher', 'launcher', childProcessLauncher),
];

/** A scheduler's mistake, for its last stage to catch. */
export const brokenInCluster = {
  'CLUSTER-3': {
    'makes up the id of a task': () => {
      const inner = fifo();
      const madeUp = (decision) => ({ ...decision, task: decision.task.replace(/\d+$/, Number) });
      return { assign: (view) => inner.assign(view).map(madeUp) };
    },
  },
};
