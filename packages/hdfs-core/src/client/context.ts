import type { Clock, NodeLocation, Reporter } from '@howdah/contracts';
import type { RpcClient, Stub } from '@howdah/rpc';
import type { ClientProtocol } from '../protocol/client-protocol.js';
import type { HdfsSettings } from '../settings.js';
import type { NameNodeCaller } from './namenode-caller.js';

/** What the parts of a client share. */
export interface ClientContext {
  readonly rpc: RpcClient;
  /** The NameNode's methods, each tried once. */
  readonly nameNode: Stub<typeof ClientProtocol>;
  /** Retries those methods until they are answered. */
  readonly caller: NameNodeCaller;
  readonly settings: HdfsSettings;
  readonly clock: Clock;
  /** The client's host and rack, if it runs on a node of the cluster. */
  readonly location?: NodeLocation;
  readonly report: Reporter;
  /** A new id for one read or write of a file, for the `stream` field of its events. */
  nameStream(): string;
  /** Aborted when the client is closed. */
  readonly closed: AbortSignal;
}
