import { HowdahError } from '@howdah/contracts';
import { RPC_VERSION } from '@howdah/rpc';
import type { ClusterFolder } from './cluster-folder.js';
import type { DaemonState } from './daemon-folder.js';

/**
 * Refuses a daemon that was started before an upgrade, and uses another version of the RPC protocol.
 * It might only close the connection, which a client would take for a short outage.
 * @throws `UNSUPPORTED`
 */
export function checkRpcVersion(folder: ClusterFolder, name: string, { live }: DaemonState): void {
  if (!live || live.rpcVersion === RPC_VERSION) return;
  const remedy = `Stop the cluster with ${folder.command('cluster stop')}, and start it again.`;
  throw new HowdahError('UNSUPPORTED', `${name} runs another version of Howdah. ${remedy}`);
}
