import type { Environment, NodeLocation } from '@howdah/contracts';
import type { ClusterSecret, Target } from '@howdah/rpc';

/** What a daemon serves WebHDFS with. */
export interface WebHdfsOptions {
  readonly environment: Environment;
  /** Checks tokens, and gives each caller's credentials. */
  readonly secret: ClusterSecret;
  /** The NameNode's RPC address, or a function that looks it up. */
  readonly nameNode: Target;
  /** A DataNode's host and rack. Without this, the server has the NameNode's operations. */
  readonly location?: NodeLocation;
  /** Whether a request with no token may act as its `user.name`. False by default. */
  readonly trustsUserName?: boolean;
}
