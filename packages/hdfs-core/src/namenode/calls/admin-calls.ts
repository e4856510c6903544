import { HowdahError } from '@howdah/contracts';
import type { AdminProtocol, MovableBlock } from '../../protocol/admin-protocol.js';
import type { Quota } from '../../protocol/types.js';
import type { Caller } from '../namespace/caller.js';
import type { Change } from '../namespace/edits.js';
import { INodeDirectory } from '../namespace/inode.js';
import type { Namesystem } from '../namesystem.js';
import type { Calls } from './calls.js';
import { clusterReport, fsckPage, metaSave, reportOn } from './health.js';

const MOVABLE_BLOCKS_PER_CALL = 2000;

/** The administrator's calls that wait for no disk and no DataNode. */
export type AdminCalls = Omit<Calls<typeof AdminProtocol>, 'saveNamespace' | 'moveBlock'>;

/** How the NameNode decides each call from `dfsadmin`, `fsck` and the balancer. */
export function adminCalls(system: Namesystem): AdminCalls {
  const { datanodes, safeMode } = system;
  let { balancerBytesPerSecond } = system.settings;

  return {
    getReport: () => clusterReport(system, balancerBytesPerSecond),
    getDataNodes: () => datanodes.all.map(reportOn),
    fsck({ path, after }, caller) {
      const page = fsckPage(system, caller, path, after);
      const blocks = page.entries.flatMap((entry) => entry.blocks);
      const hasUnreported = blocks.some((b) => b.replicas.length + b.corruptReplicas === 0);
      if (!hasUnreported || !safeMode.isAwaitingDataNodes) return page;
      // It is too soon to call a block missing, and so to have `fsck -delete` remove its file.
      throw new HowdahError('NOT_READY', 'The DataNodes are still reporting their blocks.');
    },
    setSafeMode({ action }, caller) {
      if (action !== 'get') caller.checkSuperuser(`${action} safe mode`);
      if (action === 'enter') safeMode.enter(`${caller.user} turned it on.`);
      if (action === 'leave') safeMode.leave(`${caller.user} turned it off.`);
      return { isOn: safeMode.isOn, reason: safeMode.status };
    },
    refreshNodes({ call, excludedHosts }, caller) {
      caller.checkSuperuser('exclude hosts');
      system.applyOnce(caller, call, () => ({ op: 'exclude', hosts: excludedHosts }));
      system.refreshNodes();
    },
    setQuota({ call, path, ...wanted }, caller) {
      system.applyOnce(caller, call, () => setQuota(caller, path, wanted));
    },
    metaSave(_, caller) {
      caller.checkSuperuser('list every block');
      return metaSave(system);
    },
    setBalancerBandwidth({ bytesPerSecond }, caller) {
      caller.checkSuperuser("set the balancer's bandwidth");
      if (bytesPerSecond === 0) {
        const problem = 'The bandwidth must be at least 1 byte a second.';
        throw new HowdahError('INVALID_ARGUMENT', problem);
      }
      balancerBytesPerSecond = bytesPerSecond;
    },
    getBlocks({ node }, caller) {
      caller.checkSuperuser('run the balancer');
      return sampleBlocks(system, node);
    },
  };
}

function setQuota(
  caller: Caller,
  path: string,
  wanted: { readonly [Name in keyof Quota]?: number | null },
): Change {
  caller.checkSuperuser('set a quota');
  const directory = caller.inode(path);
  if (!(directory instanceof INodeDirectory)) {
    throw new HowdahError('NOT_A_DIRECTORY', `${path} is not a directory, so it has no quota.`);
  }
  if (wanted.nameQuota === 0) {
    const problem = 'A name quota must be at least 1, since the directory counts itself.';
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  const limits = Object.entries({ ...directory.quota, ...wanted });
  const quota: Quota = Object.fromEntries(limits.filter(([, limit]) => limit !== null));
  return { op: 'setQuota', path, quota };
}

/** A random sample of the complete blocks on a node, so that repeated calls see them all. */
function sampleBlocks({ namespace, datanodes, random }: Namesystem, id: string): MovableBlock[] {
  const node = datanodes.get(id);
  if (!node) return [];
  const share = MOVABLE_BLOCKS_PER_CALL / node.replicaCount;
  const sample: MovableBlock[] = [];
  for (const block of namespace.blocks.values()) {
    if (!block.isHeldBy(node) || namespace.isBeingWritten(block) || random.next() > share) continue;
    sample.push({ holders: block.holders.map((holder) => holder.id), ...block.describe() });
  }
  return sample;
}
