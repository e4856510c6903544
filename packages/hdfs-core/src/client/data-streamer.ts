import { hasCode, HowdahError } from '@howdah/contracts';
import { pullEach } from '@howdah/flow';
import { defer, finalize, lastValueFrom, merge, retry, switchMap, type Observable } from 'rxjs';
import type { Flushed } from '../protocol/client-protocol.js';
import type { WriteOrder } from '../protocol/transfer-protocol.js';
import { blockName } from '../protocol/types.js';
import { Downstream, PipelineFault } from '../transfer/downstream.js';
import type { ClientContext } from './context.js';
import { PacketQueues } from './packet-queues.js';

/** How often the last node of a pipeline is tried again, if nothing gets through in between. */
const LAST_NODE_RETRIES = 3;

/** The file that a streamer works for. */
export interface StreamedFile {
  /** Its name at the NameNode. */
  readonly handle: string;
  /** Its name in events. */
  readonly stream: string;
  /** The DataNodes that have failed its writer, by id, and how. */
  readonly excluded: Map<string, string>;
  /** Aborted when the writer fails or gives up. */
  readonly signal: AbortSignal;
}

/**
 * Sends one block down a pipeline, and mends the pipeline when a node fails.
 *
 * ```text
 * writer --> data queue --> DataNode --> DataNode --> DataNode
 *              ^    |          |  ^--------'  ^--------'
 *     on a     |    v          |      acks        acks
 *     failure  ack queue <-----'
 * ```
 */
export class DataStreamer {
  /** Where the writer puts packets. */
  readonly queues = new PacketQueues();
  /** How far every node in the pipeline has come; nothing before the first ack. */
  acked?: Flushed;

  private order?: WriteOrder;
  /** How the last node has failed since the latest ack. The first is the cause of the others. */
  private lastNodeFailures: string[] = [];
  private hasForgiven = false;

  constructor(
    private readonly context: ClientContext,
    private readonly file: StreamedFile,
    /** Whether the block is the part-filled last one of a file that is being appended to. */
    private readonly isAppend: boolean,
  ) {}

  /** Runs until the last packet is acknowledged. */
  async run(): Promise<void> {
    let fault: PipelineFault | undefined;
    const block$ = defer(() => (fault ? this.mend(fault) : this.begin())).pipe(
      switchMap((order) => this.pipeline(order)),
      retry({
        delay: (error) => {
          if (!(error instanceof PipelineFault) || this.file.signal.aborted) throw error;
          fault = error;
          this.queues.rewind();
          return [fault];
        },
      }),
    );
    await lastValueFrom(block$);
  }

  private pipeline(order: WriteOrder): Observable<unknown> {
    const { context, queues, file } = this;
    const { id, generation, offset } = order;
    file.signal.throwIfAborted();
    this.order = order;
    const hosts = order.nodes.map(({ host }) => host);
    const { stream } = file;
    context.report({ type: 'pipeline.opened', stream, block: id, generation, hosts, offset });

    const downstream = new Downstream(context.rpc, order, 0, context.settings.socketTimeoutMs);
    const broken = new AbortController();
    const close = (): void => {
      file.signal.removeEventListener('abort', close);
      broken.abort();
      downstream.close();
    };
    file.signal.addEventListener('abort', close);

    const nodes = order.nodes.map((node) => node.id);
    const packets$ = pullEach(queues.toSend(broken.signal), (packet) => downstream.send(packet));
    const acks$ = pullEach(downstream.acks(), () => {
      const packet = queues.acknowledge();
      const sizeBytes = packet.offset + packet.data.length;
      this.acked = { block: { id, generation, sizeBytes }, nodes };
      this.lastNodeFailures = [];
    });
    return merge(packets$, acks$).pipe(finalize(close));
  }

  private begin(): Promise<WriteOrder> {
    return this.isAppend ? this.updatePipeline(undefined) : this.addBlock();
  }

  /** Drops the node that failed, and gets a new generation stamp for the rest. */
  private async mend({ position, message: reason }: PipelineFault): Promise<WriteOrder> {
    const { id, generation, baseGeneration, offset, nodes } = this.order!;
    const failed = nodes[position]!;
    this.context.report({
      type: 'pipeline.failed',
      block: id,
      generation,
      host: failed.host,
      reason,
    });
    this.file.excluded.set(failed.id, reason);

    const block = this.acked?.block ?? { id, generation: baseGeneration, sizeBytes: offset };
    // With every packet still at hand, a new block on a full pipeline is better than a short one.
    if (block.sizeBytes === 0) return this.addBlock();
    const survivors = nodes.length > 1 ? nodes.filter((node) => node !== failed) : nodes;
    if (nodes.length === 1 && this.lastNodeFailures.push(reason) > LAST_NODE_RETRIES) {
      throw new HowdahError(
        'PIPELINE_FAILED',
        `Every DataNode that had ${blockName(block)} has failed. The last was ${failed.host}: ` +
          this.lastNodeFailures[0],
      );
    }
    return this.updatePipeline({ block, nodes: survivors.map((node) => node.id) });
  }

  private async addBlock(): Promise<WriteOrder> {
    const { caller, nameNode, location } = this.context;
    const { handle, signal } = this.file;
    const excluded = [...this.file.excluded].map(([id, reason]) => ({ id, reason }));
    try {
      return await caller.change(
        nameNode.addBlock,
        { handle, location, excluded },
        { signal, waitsOutSafeMode: true },
      );
    } catch (error) {
      // Nodes that failed before may have recovered, and are better than none.
      if (!hasCode(error, 'NO_DATANODES') || excluded.length === 0 || this.hasForgiven) throw error;
      this.hasForgiven = true;
      this.file.excluded.clear();
      return this.addBlock();
    }
  }

  private updatePipeline(resume: Flushed | undefined): Promise<WriteOrder> {
    const { caller, nameNode, location } = this.context;
    const { handle, signal } = this.file;
    return caller.change(
      nameNode.updatePipeline,
      { handle, location, resume },
      { signal, waitsOutSafeMode: true },
    );
  }
}
