import { implement, type Service } from '@howdah/rpc';
import { AdminProtocol } from '../../protocol/admin-protocol.js';
import { adminCalls } from '../calls/admin-calls.js';
import type { Checkpoints } from './checkpoint-service.js';
import { durable, type Shell } from './shell.js';

/**
 * What the NameNode serves to `dfsadmin`, `fsck` and the balancer.
 * @param rescue - Carries out `-saveNamespace` once the last name directory has failed.
 */
export function adminService(
  shell: Shell,
  checkpoints: Checkpoints,
  rescue: () => Promise<void>,
): Service {
  const { system, log } = shell;
  const calls = adminCalls(system);
  const checkBalancer = durable(shell, (_, caller) => caller.checkSuperuser('run the balancer'));

  return implement(AdminProtocol, {
    getReport: durable(shell, calls.getReport),
    getDataNodes: durable(shell, calls.getDataNodes),
    fsck: durable(shell, calls.fsck),
    refreshNodes: durable(shell, calls.refreshNodes),
    setQuota: durable(shell, calls.setQuota),
    metaSave: durable(shell, calls.metaSave),
    setBalancerBandwidth: durable(shell, calls.setBalancerBandwidth),
    getBlocks: durable(shell, calls.getBlocks),
    async moveBlock(request, context) {
      await checkBalancer(request, context);
      const isMoved = await new Promise<boolean>((end) => system.replication.move(request, end));
      await log.synced();
      return isMoved;
    },
    // These two work even when the log has failed, and reveal nothing about the namespace.
    setSafeMode: (request, { user }) => calls.setSafeMode(request, system.callerOf(user)),
    async saveNamespace(_, { user }) {
      system.callerOf(user).checkSuperuser('save the namespace');
      await log.checkDirectories();
      await (log.failure ? rescue() : checkpoints.saveNamespace());
    },
  });
}
