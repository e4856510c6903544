import type { Clock, NodeLocation, Reporter } from '@howdah/contracts';
import type { RpcClient, Stub } from '@howdah/rpc';
import type { ClientProtocol } from '../protocol/client-protocol.js';
import type { HdfsSettings } from '../settings.js';
import type { NameNodeCaller } from './namenode-caller.js';

/** What the parts of a client share. */
export interface ClientContext {
  /** Its connections. */
  readonly rpc: RpcClient;
  /** The NameNode's methods, each tried once. */
  readonly nameNode: Stub<typeof ClientProtocol>;
  /** Tries them until they are answered. */
  readonly caller: NameNodeCaller;
  /** Its settings. */
  readonly settings: HdfsSettings;
  /** Its time. */
  readonly clock: Clock;
  /** Where it stands, if that is in the cluster. */
  readonly location?: NodeLocation;
  /** Takes its events. */
  readonly report: Reporter;
  /** A name for one read or write of a file, for its events. */
  nameStream(): string;
  /** Aborted when it is closed. */
  readonly closed: AbortSignal;
}
