import {
  allSettings,
  checkAgainstCluster,
  connectCluster,
  topology,
  Wiring,
  type ClusterClient,
  type DeclaredKeys,
} from '@howdah/cluster';
import {
  HowdahError,
  messageOf,
  overlay,
  reporter,
  type EventSink,
  required,
  type AttemptId,
  type Configuration,
  type Environment,
  type NodeLocation,
  type Storage,
  type TaskType,
} from '@howdah/contracts';
import { defaultDataNode, type DataNodeFactory, type SecondaryNameNode } from '@howdah/hdfs-core';
import { inProcessLauncher, JobLoader } from '@howdah/mr-core';
import { checkKeys } from '@howdah/mr-core/keys';
import { createSecret, RpcClient } from '@howdah/rpc';
import type { Disk } from '../disk/disk.js';
import type { Simulation, SimulationOptions } from '../simulation.js';
import { NodeLauncher, type AttemptPlace } from './node-launcher.js';
import { SimulatedParts, type SimulatedPolicies } from './simulated-parts.js';

const NAMENODE = 'namenode:8020';
const JOBTRACKER = 'jobtracker:8021';
const OWNER = 'howdah';

/** All nodes share one process's memory, so Hadoop's sort buffer of 100 MiB a map is too much. */
const SIMULATED_DEFAULTS: Configuration = { 'io.sort.mb': '0.0625' };

/** The size, the configuration and the parts of a simulated cluster. */
export interface ScenarioOptions extends SimulationOptions, SimulatedPolicies {
  /** The same seed always gives the same run; 1 by default. */
  readonly seed?: number | string;
  /** How many nodes, each with a DataNode and a TaskTracker; 3 by default, and at most 1,000. */
  readonly nodes?: number;
  /** How many racks the nodes are spread over; 2 by default. */
  readonly racks?: number;
  /** Hadoop's configuration keys. */
  readonly conf?: Configuration;
  /** Each TaskTracker's slots; two of each by default. */
  readonly slots?: Readonly<Record<TaskType, number>>;
  /** How long an attempt takes to start, as a task's process would; no time by default. */
  readonly launchMs?: number;
  /** How many disks the NameNode keeps its log on; one by default. */
  readonly nameDirectories?: number;
  /** If false, there is no JobTracker and no TaskTracker. */
  readonly mapReduce?: boolean;
  /** The nodes that run `datanode`: by default `node1`, `node3` and so on. The rest run Howdah's own. */
  readonly datanodeHosts?: readonly string[];
  /** Loads jobs, for the clients and the tasks. By default a job can import only the job API. */
  readonly loader?: JobLoader;
}

/** Who a client is, and where. */
export interface ClientOptions {
  /** A node, or the name of a host of its own; `client` by default. */
  readonly host?: string;
  /** By default the cluster's owner, `howdah`. */
  readonly user?: string;
  /** Overrides keys of the cluster's configuration. */
  readonly conf?: Configuration;
}

/** Puts the production daemons on the hosts of a simulation. */
export class Daemons {
  /** The nodes, by host. */
  readonly nodes: ReadonlyMap<string, NodeLocation>;
  /** Every host that runs daemons. */
  readonly hosts: readonly string[];
  /** Where each attempt that has started runs. */
  readonly places = new Map<AttemptId, AttemptPlace>();
  /** The launcher of each node's latest TaskTracker. */
  readonly launchers = new Map<string, NodeLauncher>();
  /** The parts that the daemons are given. */
  readonly parts: SimulatedParts;
  /** The SecondaryNameNode that was started last. */
  secondary?: SecondaryNameNode;

  /** How many name directories have been lost. */
  private lostDirectories = 0;
  private readonly conf: Configuration;
  private readonly declared: DeclaredKeys;
  private readonly wiring: Wiring;
  private readonly loader: JobLoader;

  constructor(
    private readonly sim: Simulation,
    private readonly options: ScenarioOptions,
  ) {
    const { nodes, racks, conf = {}, mapReduce = true } = options;
    this.loader = options.loader ?? new JobLoader();
    this.parts = new SimulatedParts(options, conf);
    this.declared = this.parts.declared;
    this.conf = overlay(allSettings, SIMULATED_DEFAULTS, conf);
    this.wiring = new Wiring({
      secret: createSecret(OWNER, sim.random.fork('secret')),
      policies: {
        ...this.parts.source,
        datanode: () => (environment, own) => this.dataNodeOn(own.location.host)(environment, own),
      },
      isSchedulerChosen: options.scheduler !== undefined,
      nameNode: NAMENODE,
      jobTracker: JOBTRACKER,
    });
    this.nodes = new Map(topology(nodes, racks).map((node) => [node.host, node]));
    const masters = ['namenode', 'secondary', ...(mapReduce ? ['jobtracker'] : [])];
    this.hosts = [...masters, ...this.nodes.keys()];
    for (const host of this.hosts) sim.host(host);
    const unknown = options.datanodeHosts?.find((host) => !this.nodes.has(host));
    if (unknown !== undefined) {
      const problem = `datanodeHosts names ${unknown}, but the nodes are node1 to node${this.nodes.size}.`;
      throw new HowdahError('NOT_FOUND', problem);
    }
  }

  /** The factory of a node's DataNode. */
  dataNodeOn(host: string): DataNodeFactory {
    const { datanode = defaultDataNode, datanodeHosts } = this.options;
    const isChosen = datanodeHosts?.includes(host) ?? /[13579]$/.test(host);
    return isChosen ? datanode : defaultDataNode;
  }

  /** Calls the daemons as the owner, from the host `client`. The caller closes it. */
  rpc(): RpcClient {
    return new RpcClient(this.sim.host('client').environment(), this.wiring.credentialsOf(OWNER));
  }

  /** The disks of a host. The JobTracker has none, since it keeps its files in HDFS. */
  disksOf(host: string): Disk[] {
    if (host !== 'namenode' && host !== 'secondary' && !this.nodes.has(host)) return [];
    if (host !== 'namenode') return [this.sim.host(host).disk()];
    const length = this.options.nameDirectories ?? 1;
    const first = this.lostDirectories + 1;
    return Array.from({ length }, (_, i) => this.sim.host(host).disk(`name${first + i}`));
  }

  /** The only disk of a node or of the SecondaryNameNode. */
  diskOf(host: string): Disk {
    return required(this.disksOf(host)[0], 'the disk of a host that stores data');
  }

  /** Gives the NameNode empty disks, and starts it from the SecondaryNameNode's checkpoint. */
  async importCheckpoint(): Promise<void> {
    this.sim.host('namenode').crash();
    this.lostDirectories += this.disksOf('namenode').length;
    await this.start('namenode', this.diskOf('secondary').open());
  }

  /**
   * Starts the daemons of a host, and resolves once they are ready. If one fails, now or later,
   * all the processes of the host end.
   */
  async start(host: string, importCheckpoint?: Storage): Promise<void> {
    const environment = this.sim.host(host).environment(this.conf);
    this.parts.beforeStart(this.sim.host(host));
    const exit = (error: unknown): void => {
      reporter(environment, host)({ type: 'daemon.failed', reason: messageOf(error) });
      this.sim.host(host).kill();
    };
    try {
      await this.startOn(host, environment, exit, importCheckpoint);
    } catch (error) {
      exit(error);
      throw error;
    }
  }

  /** Makes a client on a host that is up. */
  client({ host = 'client', user = OWNER, conf = {} }: ClientOptions): ClusterClient {
    if (this.hosts.includes(host) && !this.sim.host(host).isUp) {
      throw new HowdahError('INVALID_ARGUMENT', `${host} is down. Restart it first.`);
    }
    checkKeys(this.declared.omit(conf));
    checkAgainstCluster(conf, this.conf, this.declared);
    const environment = this.sim.host(host).environment(overlay(allSettings, this.conf, conf));
    // A client on a host of its own is named after it, so that a trace ties it to that host's faults.
    const events: EventSink = (event) => environment.events({ ...event, source: `client:${host}` });
    return connectCluster(host === 'client' ? environment : { ...environment, events }, {
      credentials: this.wiring.credentialsOf(user),
      declaredKeys: () => this.declared,
      nameNode: NAMENODE,
      jobTracker: JOBTRACKER,
      loader: this.loader,
      location: this.nodes.get(host),
    });
  }

  private async startOn(
    host: string,
    environment: Environment,
    exit: (error: unknown) => void,
    importCheckpoint?: Storage,
  ): Promise<void> {
    const { wiring } = this;
    const location = this.nodes.get(host);
    if (location) {
      const storage = this.diskOf(host).open();
      const dataNode = await wiring.startDataNode(environment, { storage, location });
      void dataNode.failure.then(exit);
      const hasTracker = this.options.mapReduce ?? true;
      await Promise.all([dataNode.ready, hasTracker && this.startTracker(location)]);
    } else if (host === 'namenode') {
      const storages = this.disksOf(host).map((disk) => disk.open());
      const own = { storages, address: NAMENODE, importCheckpoint };
      const nameNode = await wiring.startNameNode(environment, own);
      void nameNode.failure.then(exit);
    } else if (host === 'secondary') {
      const storage = this.diskOf(host).open();
      this.secondary = await wiring.startSecondaryNameNode(environment, { storage });
    } else {
      await wiring.startJobTracker(environment, JOBTRACKER);
    }
  }

  private async startTracker(location: NodeLocation): Promise<void> {
    const { loader, options, places } = this;
    const { host } = location;
    const environment = this.sim.host(host).environment(this.conf);
    const { clock } = environment;
    const { ready } = await this.wiring.startTaskTracker(environment, {
      location,
      slots: options.slots,
      launcher: ({ connect }) => {
        const inner = inProcessLauncher({ clock, connect, loader });
        const launcher = new NodeLauncher(inner, { host, clock }, places, options.launchMs);
        this.launchers.set(host, launcher);
        return launcher;
      },
    });
    await ready;
  }
}
