import { clausesOf } from '@howdah/conformance';
import { childProcessLauncher, inProcessDiskLauncher } from '@howdah/launcher-process';
import { disk } from '@howdah/storage-disk';
import { brokenFileSystems } from '../broken/file-systems.js';
import { brokenLaunchers } from '../broken/launchers.js';
import { brokenStorages, correctStorage } from '../broken/storages.js';
import { brokenTransports, correctTransport } from '../broken/transports.js';
import { memoryFileSystem } from './memory-file-system.js';
import { untilIdle } from './wrap.js';

const isStage = (clause) => clause.id.startsWith('CLUSTER');
const needsProcess = (clause) => /isIsolated|memoryUse/.test(clause.needs?.description);
const isOnDisk = (clause) => clause.needs?.description.includes('`location`');

/** For each port: its broken adapters, and how to try a clause with the correct one that they wrap. */
export const ports = [
  {
    port: 'transport',
    prefix: 'NET',
    broken: brokenTransports,
    optionsFor: (clause) => ({
      factory: correctTransport(),
      drive: isStage(clause) ? undefined : untilIdle,
    }),
  },
  {
    port: 'storage',
    prefix: 'STORE',
    broken: brokenStorages,
    optionsFor: (clause) =>
      isOnDisk(clause)
        ? { factory: disk }
        : { factory: correctStorage, drive: isStage(clause) ? undefined : untilIdle },
  },
  {
    port: 'filesystem',
    prefix: 'FS',
    broken: brokenFileSystems,
    optionsFor: (clause) => ({
      factory: memoryFileSystem,
      // These two wait for the clock to tick.
      drive: isStage(clause) || /^FS-4[12]$/.test(clause.id) ? undefined : untilIdle,
    }),
  },
  {
    port: 'launcher',
    prefix: 'LAUNCH',
    broken: brokenLaunchers,
    optionsFor: (clause) => ({
      factory: needsProcess(clause) ? childProcessLauncher : inProcessDiskLauncher,
    }),
  },
].map((entry) => ({ ...entry, clauses: clausesOf(entry.port) }));
