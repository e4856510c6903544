import type { Address, Clock, EventSink, NodeLocation, TaskLauncher } from '@howdah/contracts';
import type { Connect, JobLoader } from '@howdah/mr-core';
import type { Credentials } from '@howdah/rpc';

/** What every launcher's factory is given. Each takes the parts that it needs. */
export interface LauncherOptions {
  /** A folder that this launcher alone may use. It may not exist yet. */
  readonly directory: string;
  /** The TaskTracker's host and rack, which its tasks share. */
  readonly location: NodeLocation;
  readonly clock: Clock;
  readonly events: EventSink;
  /** For attempts in this thread: reaches the cluster as a job's user. */
  readonly connect: Connect;
  /** For attempts in this thread: turns bundles into jobs. */
  readonly loader: JobLoader;
  /** For attempts elsewhere: the transport's module. */
  readonly transport: string;
  /** For attempts elsewhere: looks up where the NameNode is. */
  readonly nameNode: () => Address | Promise<Address>;
  /** For attempts elsewhere: the credentials of a job's user. */
  readonly credentialsOf: (user: string) => Credentials;
}

/** What a launcher's module exports by default. It is called once for each TaskTracker. */
export type LauncherFactory = (options: LauncherOptions) => TaskLauncher;
