import type { Random, Reporter } from '@howdah/contracts';
import type { HdfsSettings } from '../../settings.js';
import type { Namespace } from '../namespace/namespace.js';
import type { SafeMode } from '../safe-mode.js';
import type { Uptime } from '../uptime.js';
import type { DataNodeRegistry } from './datanode-registry.js';
import type { ReplicaMap } from './replica-map.js';

/** What the state machines that look after blocks can see. None of it does I/O. */
export interface BlockContext {
  /** The files and their blocks. */
  readonly namespace: Namespace;
  /** The DataNodes. */
  readonly datanodes: DataNodeRegistry;
  /** Where the replicas are. */
  readonly replicas: ReplicaMap;
  /** Whether anything may change. */
  readonly safeMode: SafeMode;
  /** The NameNode's settings. */
  readonly settings: HdfsSettings;
  /** The time that has passed. */
  readonly uptime: Uptime;
  /** Breaks ties. */
  readonly random: Random;
  /** Takes every decision, with its reason. */
  readonly report: Reporter;
}
