import { HowdahError } from '@howdah/contracts';
import { sign, type ClusterSecret } from '@howdah/rpc';
import type { WriteRequest } from './transfer-protocol.js';

/** What a token allows: to read one block, or to run one pipeline. */
export type Grant = { readonly read: number } | { readonly write: WriteRequest };

/**
 * The NameNode's signature on a grant. A DataNode knows nothing of files and their permissions, so
 * it asks every user but the cluster's owner for one.
 */
export function blockToken(
  secret: ClusterSecret,
  user: string,
  grant: Grant,
): Uint8Array | undefined {
  if (user === secret.owner) return undefined;
  const fields = 'read' in grant ? [grant.read] : writeFields(grant.write);
  return sign(secret, JSON.stringify([user, ...fields]));
}

function writeFields(request: WriteRequest): unknown[] {
  const { id, generation, offset, baseGeneration, limitBytes, chunkBytes, nodes } = request;
  const addresses = nodes.map((node) => node.address);
  return [id, generation, offset, baseGeneration, limitBytes, chunkBytes, addresses];
}

/**
 * Checks that the NameNode gave `user` this grant.
 * @throws `PERMISSION_DENIED`
 */
export function checkBlockToken(
  secret: ClusterSecret,
  user: string,
  grant: Grant,
  token: Uint8Array | undefined,
): void {
  const expected = blockToken(secret, user, grant);
  // Every byte is compared, so that the time taken reveals nothing about the right token.
  if (!expected?.reduce((bits, byte, i) => bits | (byte ^ (token?.[i] ?? ~byte)), 0)) return;
  const what = 'read' in grant ? `read blk_${grant.read}` : `write blk_${grant.write.id}`;
  throw new HowdahError('PERMISSION_DENIED', `The NameNode has not allowed ${user} to ${what}.`);
}
