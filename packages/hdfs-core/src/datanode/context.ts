import type { Environment, NodeLocation, Reporter, Storage } from '@howdah/contracts';
import type { ClusterSecret, RpcClient } from '@howdah/rpc';
import type { HdfsSettings } from '../settings.js';
import type { BlockScanner } from './block-scanner.js';
import type { ReplicaStore } from './replica-store.js';

/** What the parts of a DataNode share. */
export interface DataNodeContext {
  readonly environment: Environment;
  readonly settings: HdfsSettings;
  /** For connecting to other daemons, and for checking block tokens. */
  readonly secret: ClusterSecret;
  readonly location: NodeLocation;
  /** The `host:port` of its web server, if it has one. */
  readonly httpAddress?: string;
  readonly storage: Storage;
  /** The replicas in `storage`. */
  readonly store: ReplicaStore;
  readonly scanner: BlockScanner;
  /** Its connections to other DataNodes. */
  readonly peers: RpcClient;
  readonly report: Reporter;
}
