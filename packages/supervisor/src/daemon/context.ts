import type { Wiring } from '@howdah/cluster';
import type { Address, Environment, HowdahEvent, NodeLocation, Storage } from '@howdah/contracts';
import type { ClusterSecret } from '@howdah/rpc';
import type { Observable } from 'rxjs';
import type { ClusterFolder, Plan } from '../folder/cluster-folder.js';
import type { DaemonFolder } from '../folder/daemon-folder.js';
import type { DaemonSettings } from '../settings.js';

/** What a daemon of any role is started with. */
export interface DaemonContext {
  /** The cluster's folder. */
  readonly folder: ClusterFolder;
  /** Its own part of that. */
  readonly own: DaemonFolder;
  /** What the cluster is made of. */
  readonly plan: Plan;
  /** What it proves, and what every caller must. */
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
  /** Where it stands, if it is a DataNode or a TaskTracker. */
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
  /** Why it is up but cannot do its work, each time that changes; nothing when it can again. */
  readonly trouble$?: Observable<string | undefined>;
  /** Saves what only its memory holds. If this throws, it is not stopped. */
  beforeStop?(): Promise<void>;
  /** Stops it. */
  stop(): Promise<void>;
}
