import type { Random, Reporter } from '@howdah/contracts';
import type { HdfsSettings } from '../../settings.js';
import type { Namespace } from '../namespace/namespace.js';
import type { SafeMode } from '../safe-mode.js';
import type { Uptime } from '../uptime.js';
import type { DataNodeRegistry } from './datanode-registry.js';
import type { ReplicaMap } from './replica-map.js';

/** The parts of the NameNode's state that replication, decommissioning and leases work on. */
export interface BlockContext {
  readonly namespace: Namespace;
  readonly datanodes: DataNodeRegistry;
  readonly replicas: ReplicaMap;
  readonly safeMode: SafeMode;
  readonly settings: HdfsSettings;
  readonly uptime: Uptime;
  /** Chooses among nodes that are equally good. */
  readonly random: Random;
  /** Takes every decision, with its reason. */
  readonly report: Reporter;
}
