import { sleep } from '@howdah/flow';
import type { Stub } from '@howdah/rpc';
import type {
  AdminProtocol,
  ClusterReport,
  DataNodeReport,
  FsckCursor,
  FsckPage,
  MovableBlock,
  SafeModeStatus,
} from '../protocol/admin-protocol.js';
import type { Quota } from '../protocol/types.js';
import type { ClientContext } from './context.js';

const SAFE_MODE_POLL_MS = 200;
/** For calls that last as long as it takes to write an image or to copy a block. */
const LONG_WORK = { timeoutMs: 3_600_000 };

/**
 * The calls behind `dfsadmin`, `fsck` and the balancer. Any user may read the cluster's state; only
 * a superuser may change it.
 *
 * @example
 * ```ts
 * await hdfs.admin.safeMode('wait');
 * const { blocks, missingBlocks } = await hdfs.admin.report();
 * ```
 *
 * @see [HDFS](manual:hdfs)
 * @see [HDFS-23](manual:spec/hdfs#hdfs-23)
 * @see [HDFS-29](manual:spec/hdfs#hdfs-29)
 */
export class HdfsAdmin {
  constructor(
    private readonly nameNode: Stub<typeof AdminProtocol>,
    private readonly context: ClientContext,
  ) {}

  /** The space, the health and the DataNodes of the cluster. */
  report(): Promise<ClusterReport> {
    return this.context.caller.ask(this.nameNode.getReport, {});
  }

  /** The DataNodes of {@link report} alone, which cost the NameNode far less. */
  dataNodes(): Promise<DataNodeReport[]> {
    return this.context.caller.ask(this.nameNode.getDataNodes, {});
  }

  /** Turns safe mode on or off, reads its state, or waits for it to end. */
  async safeMode(action: 'enter' | 'leave' | 'get' | 'wait'): Promise<SafeModeStatus> {
    const { caller, clock, closed } = this.context;
    if (action !== 'wait') return caller.ask(this.nameNode.setSafeMode, { action });
    for (;;) {
      const status = await this.safeMode('get');
      if (!status.isOn) return status;
      await sleep(clock, SAFE_MODE_POLL_MS, closed);
    }
  }

  /**
   * Writes a new image, and empties the edit log.
   * @throws `SAFE_MODE` unless the NameNode is in it.
   */
  saveNamespace(): Promise<void> {
    return this.context.caller.ask(this.nameNode.saveNamespace, {}, LONG_WORK);
  }

  /** Decommissions the DataNodes on exactly these hosts. The list survives a restart. */
  refreshNodes(excludedHosts: readonly string[]): Promise<void> {
    const request = { excludedHosts: [...excludedHosts] };
    return this.context.caller.change(this.nameNode.refreshNodes, request);
  }

  /** A number sets a quota of a directory, `null` clears it, and one that is left out stays. */
  setQuota(path: string, quota: { readonly [Name in keyof Quota]?: number | null }): Promise<void> {
    return this.context.caller.change(this.nameNode.setQuota, { ...quota, path });
  }

  /** The text of `dfsadmin -metasave`. */
  metaSave(): Promise<string> {
    return this.context.caller.ask(this.nameNode.metaSave, {});
  }

  /** Sets how fast the balancer moves replicas, until the NameNode restarts. */
  setBalancerBandwidth(bytesPerSecond: number): Promise<void> {
    return this.context.caller.ask(this.nameNode.setBalancerBandwidth, { bytesPerSecond });
  }

  /** One page of the tree at `path`, with the state of every block. `fsck` reads them all. */
  fsckPage(path: string, after?: FsckCursor): Promise<FsckPage> {
    return this.context.caller.ask(this.nameNode.fsck, { path, after });
  }

  /** A sample of the blocks on the DataNode with this storage id. */
  movableBlocks(node: string): Promise<MovableBlock[]> {
    return this.context.caller.ask(this.nameNode.getBlocks, { node });
  }

  /** Moves a replica between two DataNodes, and tells whether that worked. */
  moveBlock(id: number, from: string, to: string): Promise<boolean> {
    return this.context.caller.ask(this.nameNode.moveBlock, { id, from, to }, LONG_WORK);
  }
}
