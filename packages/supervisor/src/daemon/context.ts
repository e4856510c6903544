import type { Wiring } from '@howdah/cluster';
import type { Address, Environment, HowdahEvent, NodeLocation, Storage } from '@howdah/contracts';
import type { ClusterSecret } from '@howdah/rpc';
import type { Observable } from 'rxjs';
import type { ClusterFolder, Plan } from '../folder/cluster-folder.js';
import type { DaemonFolder } from '../folder/daemon-folder.js';
import type { DaemonSettings } from '../settings.js';

/** What a daemon of any role is started with. */
export interface DaemonContext {
  readonly folder: ClusterFolder;
  /** The daemon's own subfolder. */
  readonly own: DaemonFolder;
  /** The content of `cluster.json`. */
  readonly plan: Plan;
  /** The daemon and all its callers prove that they know this. */
  readonly secret: ClusterSecret;
  /** Starts the daemon, and connects it to the others. */
  readonly wiring: Wiring;
  readonly environment: Environment;
  /** Its latest events, and then each as it happens. */
  readonly events$: Observable<HowdahEvent>;
  /** The `host:port` of its web server, if its role has one. */
  readonly httpAddress?: string;
  /** Where its files and its masters are. */
  readonly settings: DaemonSettings;
  /** Its host and rack, if it is a DataNode or a TaskTracker. */
  readonly location: NodeLocation;
  /** Whether a NameNode is to start from the SecondaryNameNode's checkpoint. */
  readonly importCheckpoint: boolean;
  /** Aborted when it is asked to stop. */
  readonly signal: AbortSignal;
  /** Opens the cluster's kind of storage in a directory, until the daemon has stopped. */
  openStorage(location: string): Promise<Storage>;
  /** Throws `NOT_FOUND` if the cluster's folder has been moved or removed. */
  checkPlace(): Promise<void>;
}

/** What a started daemon of any role offers. */
export interface StartedDaemon {
  /** Where it listens, if it does. */
  readonly address?: Address;
  /** Resolves once its master knows of it, if it has one. */
  readonly ready?: Promise<void>;
  /** Resolves if it stops by itself. */
  readonly failure?: Promise<Error>;
  /** Emits the reason when it is up but cannot work, and `undefined` when it can again. */
  readonly problem$?: Observable<string | undefined>;
  /** Saves what only its memory holds. If this throws, it is not stopped. */
  beforeStop?(): Promise<void>;
  stop(): Promise<void>;
}
