import { HowdahError } from '@howdah/contracts';
import { RPC_VERSION } from '@howdah/rpc';
import type { ClusterFolder } from './cluster-folder.js';
import type { Sighting } from './daemon-folder.js';

/**
 * Refuses a daemon that has run on through an upgrade, and can no longer be talked to. It might only
 * hang up, which looks like an outage that is worth waiting for.
 * @throws `UNSUPPORTED`
 */
export function checkRpcVersion(folder: ClusterFolder, name: string, { live }: Sighting): void {
  if (!live || live.rpcVersion === RPC_VERSION) return;
  const remedy = `Stop the cluster with ${folder.command('cluster stop')}, and start it again.`;
  throw new HowdahError('UNSUPPORTED', `${name} runs another version of Howdah. ${remedy}`);
}
