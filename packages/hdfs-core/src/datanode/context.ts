import type { Environment, NodeLocation, Reporter, Storage } from '@howdah/contracts';
import type { ClusterSecret, RpcClient } from '@howdah/rpc';
import type { HdfsSettings } from '../settings.js';
import type { BlockScanner } from './block-scanner.js';
import type { ReplicaStore } from './replica-store.js';

/** What the parts of a DataNode share. */
export interface DataNodeContext {
  /** The world. */
  readonly environment: Environment;
  /** Its settings. */
  readonly settings: HdfsSettings;
  /** What it proves, and checks tokens with. */
  readonly secret: ClusterSecret;
  /** Where it stands. */
  readonly location: NodeLocation;
  /** Where its web server is, if it has one. */
  readonly httpAddress?: string;
  /** Its disk. */
  readonly storage: Storage;
  /** The replicas on that disk. */
  readonly store: ReplicaStore;
  /** Looks for damage in them. */
  readonly scanner: BlockScanner;
  /** Its connections to other DataNodes. */
  readonly peers: RpcClient;
  /** Takes its events. */
  readonly report: Reporter;
}
