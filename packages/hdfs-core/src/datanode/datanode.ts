import {
  HowdahError,
  readSettings,
  reporter,
  type Address,
  type Environment,
  type NodeLocation,
  type Storage,
} from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import {
  credentialsFor,
  RpcClient,
  serve,
  validate,
  type ClusterSecret,
  type Target,
} from '@howdah/rpc';
import { locationSchema } from '../protocol/types.js';
import { hdfsSettings } from '../settings.js';
import { BlockScanner } from './block-scanner.js';
import { readIdentity } from './identity.js';
import { NameNodeLink } from './namenode-link.js';
import { ReplicaStore } from './replica-store.js';
import { transferService } from './transfer-service.js';

/** What a DataNode is started with. */
export interface DataNodeOptions {
  /** The cluster's secret, from `createSecret`. Every caller must prove a key made from it. */
  readonly secret: ClusterSecret;
  /** Where the replicas are kept. The DataNode locks it; the caller closes it after `stop`. */
  readonly storage: Storage;
  /** Such as `{ host: 'node1', rack: '/rack1' }`. Replicas are placed by it. */
  readonly location: NodeLocation;
  /** The NameNode's address, or a function that looks it up for each new connection. */
  readonly nameNode: Target;
  /** Where to listen; a free address by default. */
  readonly address?: Address;
  /** The `host:port` of a web server beside it, for the NameNode to send WebHDFS clients to. */
  readonly httpAddress?: string;
}

/** A running DataNode. */
export interface DataNode {
  readonly address: Address;
  /** Resolves once a NameNode first has its block report. Rejects if it stops before that. */
  readonly ready: Promise<void>;
  /** Resolves if it stops by itself: the NameNode has another namespace, or its storage has gone. */
  readonly failure: Promise<HowdahError>;
  /** Leaves no timer, connection or open file. Safe to repeat. */
  stop(): Promise<void>;
}

/**
 * Starts a DataNode, which stores replicas of blocks. It connects to the NameNode in the background,
 * and connects again whenever that connection is lost.
 *
 * ```text
 *              heartbeats, block reports
 * DataNode ------------------------------> NameNode
 *   ^  |   <------------------------------
 *   |  |    commands: copy, delete, recover
 *   |  v
 * clients and other DataNodes: packets and acks
 * ```
 *
 * @example
 * ```ts
 * const location = { host: 'node1', rack: '/rack1' };
 * const dataNode = await startDataNode(environment, { secret, storage, location, nameNode });
 * await dataNode.ready;
 * ```
 *
 * @throws `STORAGE_LOCKED`, `INCOMPATIBLE_STORAGE`, `CORRUPT_DATA`, `ADDRESS_IN_USE`
 * @see [Writing a file](manual:hdfs-write)
 * @see [HDFS-9](manual:spec/hdfs#hdfs-9)
 * @see [HDFS-18](manual:spec/hdfs#hdfs-18)
 */
export async function startDataNode(
  environment: Environment,
  { secret, storage, nameNode, address, ...options }: DataNodeOptions,
): Promise<DataNode> {
  const settings = readSettings(hdfsSettings, environment.conf);
  const location = validate(locationSchema, options.location, "DataNode's location");
  await storage.lock();
  const names = await storage.list();
  const identity = await readIdentity(storage, names);
  const store = await ReplicaStore.load(storage, names);
  const scanner = new BlockScanner(store, settings, environment.clock);
  const peers = new RpcClient(environment, credentialsFor(secret));
  const name = `datanode:${location.host}`;
  const report = reporter(environment, name);
  const context = {
    environment,
    settings,
    secret,
    location,
    httpAddress: options.httpAddress,
    storage,
    store,
    scanner,
    peers,
    report,
  };

  const link = new NameNodeLink(context, nameNode, identity);
  const services = [transferService(context, () => link.hasIdentity)];
  const listener = await serve(environment, { secret, name, address }, services);

  const stopping = new AbortController();
  const scanning = scanner.run(stopping.signal);
  let linked: Promise<void>;
  const ready = new Promise<void>((resolve, reject) => {
    linked = link.run(listener.address, resolve, stopping.signal);
    linked.then(
      () => reject(new HowdahError('CLOSED', `${name} stopped before it joined.`)),
      reject,
    );
  });
  ready.catch(ignore);

  let stopped: Promise<void> | undefined;
  async function shutDown(): Promise<void> {
    stopping.abort();
    peers.close();
    await Promise.allSettled([listener.close(), linked, scanning]);
    await store.close();
  }
  const stop = (): Promise<void> => (stopped ??= shutDown());
  const failure = new Promise<HowdahError>((resolve) => {
    linked.catch((error: HowdahError) => {
      report({ type: 'datanode.failed', host: location.host, reason: error.message });
      void stop().then(() => resolve(error));
    });
  });
  return { address: listener.address, ready, failure, stop };
}
