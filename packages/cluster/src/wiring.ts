import {
  required,
  type Address,
  type Environment,
  type FileSystem,
  type NodeLocation,
  type QualifiedPath,
  type RemoteFileSystems,
  type TaskLauncher,
  type TaskType,
} from '@howdah/contracts';
import {
  defaultDataNode,
  launchDataNode,
  startNameNode,
  startSecondaryNameNode,
  type DataNode,
  type DataNodeOptions,
  type NameNode,
  type NameNodeOptions,
  type SecondaryNameNode,
  type SecondaryNameNodeOptions,
} from '@howdah/hdfs-core';
import {
  startJobTracker,
  startTaskTracker,
  type Connect,
  type JobTracker,
  type TaskTracker,
} from '@howdah/mr-core';
import { credentialsFor, type ClusterSecret, type Credentials, type Target } from '@howdah/rpc';
import { connector } from './connector.js';
import { jobTrackerParts, type PartSources } from './job-tracker-parts.js';
import { withFiles } from './make-parts.js';
import { OpenParts } from './open-parts.js';

/** Under this folder, each user's jobs are staged in `<user>/.staging`. */
export const STAGING_ROOT: QualifiedPath = { scheme: 'hdfs', path: '/user' };

/** A TaskTracker's slots, unless its node or the configuration sets them. */
export const DEFAULT_SLOTS = { map: 2, reduce: 2 };

/** What all the daemons of one cluster share. */
export interface WiringOptions extends PartSources {
  /** Every caller proves that it knows this. */
  readonly secret: ClusterSecret;
  /** Where the NameNode is. By default, the first one that this object starts. */
  readonly nameNode?: Target;
  /** Where the JobTracker is. By default, the first one that this object starts. */
  readonly jobTracker?: Target;
  /** File systems that jobs can use besides HDFS. */
  readonly fileSystems?: readonly FileSystem[];
  /** Opens `webhdfs:` paths. Without it they are refused. */
  readonly remote?: RemoteFileSystems;
}

/** What a task launcher may need to know about its node. */
export interface NodeContext {
  readonly location: NodeLocation;
  readonly environment: Environment;
  /** Connects a task on this node to the cluster, as its job's user. */
  readonly connect: Connect;
  readonly credentialsOf: (user: string) => Credentials;
}

/** What differs from one TaskTracker to another. */
export interface TrackerNode {
  readonly location: NodeLocation;
  /** Makes the launcher that runs its tasks. */
  readonly launcher: (node: NodeContext) => TaskLauncher;
  /** Its slots, unless the configuration sets them; two of each type by default. */
  readonly slots?: Readonly<Record<TaskType, number>>;
  /** The node's memory, in MiB. A job whose tasks ask for more is refused. */
  readonly memoryMb?: number;
}

/**
 * Starts the daemons of one cluster and connects them to each other. A cluster in one process, a
 * cluster of processes and a simulated cluster all use it. The caller gives each daemon its
 * environment, its storage and its launcher, and stops it.
 *
 * ```text
 * SecondaryNameNode --> NameNode <-- DataNode
 *                          ^            ^
 *                          +-- files ---+
 *                          |            |
 *        Scheduler <-- JobTracker <-- TaskTracker --> TaskLauncher
 * ```
 *
 * @example
 * ```ts
 * const wiring = new Wiring({ secret, policies: { scheduler: () => fifo } });
 * const location = { host: 'node1', rack: '/rack1' };
 * await wiring.startNameNode(environment, { storages: [memory()] });
 * await wiring.startDataNode(environment, { storage: memory(), location });
 * await wiring.startJobTracker(environment);
 * await wiring.startTaskTracker(environment, { location, launcher });
 * ```
 *
 * @see [Writing adapters](manual:adapters#where-the-parts-are-connected)
 */
export class Wiring {
  private readonly credentials = new Map<string, Credentials>();
  private nameNodeTarget?: Target;
  private jobTrackerTarget?: Target;

  constructor(private readonly options: WiringOptions) {
    this.nameNodeTarget = options.nameNode;
    this.jobTrackerTarget = options.jobTracker;
  }

  /** Starts a NameNode, which formats its storages if they are empty. */
  async startNameNode(
    environment: Environment,
    own: Omit<NameNodeOptions, 'secret' | 'placement'>,
  ): Promise<NameNode> {
    const { secret, policies, readSchedulerFile } = this.options;
    const given = await policies.placement?.();
    const placement = await withFiles(given, environment.conf, readSchedulerFile);
    const daemon = await startNameNode(environment, { ...own, secret, placement });
    this.nameNodeTarget ??= daemon.address;
    return daemon;
  }

  /** Starts a SecondaryNameNode, which makes the NameNode's checkpoints. */
  startSecondaryNameNode(
    environment: Environment,
    own: Omit<SecondaryNameNodeOptions, 'secret' | 'nameNode'>,
  ): Promise<SecondaryNameNode> {
    const { secret } = this.options;
    return startSecondaryNameNode(environment, { ...own, secret, nameNode: this.nameNode });
  }

  /** Starts a DataNode. Await its `ready` to know that it has registered with the NameNode. */
  async startDataNode(
    environment: Environment,
    own: Omit<DataNodeOptions, 'secret' | 'nameNode'>,
  ): Promise<DataNode> {
    const { secret, policies } = this.options;
    const factory = (await policies.datanode?.()) ?? defaultDataNode;
    return launchDataNode(factory, environment, { ...own, secret, nameNode: this.nameNode });
  }

  /**
   * Makes the parts that decide for a JobTracker, and starts it. They are closed when it stops.
   * @param address - Where to listen. By default the transport chooses.
   */
  async startJobTracker(environment: Environment, address?: Address): Promise<JobTracker> {
    const open = new OpenParts();
    try {
      const daemon = await startJobTracker(environment, {
        ...(await jobTrackerParts(this.options, environment, open)),
        secret: this.options.secret,
        address,
        connect: this.connector(environment),
        stagingRoot: STAGING_ROOT,
      });
      this.jobTrackerTarget ??= daemon.address;
      return { ...daemon, stop: (options) => daemon.stop(options).finally(() => open.close()) };
    } catch (error) {
      open.close();
      throw error;
    }
  }

  /** Starts a TaskTracker. Await its `ready` to know that it has reached the JobTracker. */
  startTaskTracker(environment: Environment, node: TrackerNode): Promise<TaskTracker> {
    const { location, slots = DEFAULT_SLOTS, memoryMb } = node;
    const connect = this.connector(environment, location);
    const { credentialsOf } = this;
    return startTaskTracker(environment, {
      secret: this.options.secret,
      jobTracker: required(this.jobTrackerTarget, "the JobTracker's address"),
      launcher: node.launcher({ location, environment, connect, credentialsOf }),
      location,
      connect,
      slots,
      memoryMb,
    });
  }

  /** The credentials with which `user` calls the daemons. */
  readonly credentialsOf = (user: string): Credentials => {
    const credentials = this.credentials.get(user) ?? credentialsFor(this.options.secret, user);
    this.credentials.set(user, credentials);
    return credentials;
  };

  private get nameNode(): Target {
    return required(this.nameNodeTarget, "the NameNode's address");
  }

  private connector(environment: Environment, location?: NodeLocation): Connect {
    const { fileSystems, remote } = this.options;
    const { nameNode, credentialsOf } = this;
    return connector(environment, { nameNode, credentialsOf, fileSystems, remote, location });
  }
}
