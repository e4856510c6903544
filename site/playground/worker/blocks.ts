import type { HowdahEvent } from '@howdah/contracts';
import {
  MAX_SHOWN,
  type Recording,
  type Replica,
  type Snapshot,
  type Anchor,
} from '../recording.js';
import { INPUT, OUTPUT, type TextLayout } from './setup.js';

/** A block of the text or of the output. A job's own files are not shown. */
export interface Block {
  /** The number in `blk_<number>`. */
  readonly id: number;
  /** `B0` and up for the text; `P0` and up for the output's parts. */
  readonly label: string;
  /** The number of its part, if it is output. */
  readonly partition?: number;
  /** Its size, as far as that is known. */
  sizeBytes: number;
  /** By host. */
  readonly replicas: Map<string, Replica>;
}

/** Follows the replicas, from the events of HDFS and the packets that arrive. */
export class Blocks {
  private readonly byId = new Map<number, Block>();
  /** The text's blocks in order. One that a writer abandons is replaced. */
  private readonly input: Block[] = [];
  private committed = 0;
  private sentBytes = 0;
  private pipeline: Anchor[] = [];

  /** The hosts that the NameNode has declared dead. */
  readonly dead = new Set<string>();

  constructor(private readonly layout: TextLayout) {}

  /** The block with a number, if it is shown. */
  get(id: number): Block | undefined {
    return this.byId.get(id);
  }

  /** The label and the number of each block. */
  ids(): Recording['blockIds'] {
    return [...this.byId.values()].map(({ label, id }) => ({ block: label, id }));
  }

  /** `text`, with labels such as `B0` in place of the daemons' names for blocks. */
  withLabels(text: string): string {
    return text.replace(/blk_(\d+)(_\d+)?/g, (name, id) => this.get(Number(id))?.label ?? name);
  }

  /** The newest block with a label that a host has a replica of. */
  find(label: string, host: string): Block | undefined {
    return [...this.byId.values()].findLast((one) => one.label === label && one.replicas.has(host));
  }

  /** The replicas on a host. */
  on(host: string): Replica[] {
    const replicas = [...this.byId.values()].flatMap(({ replicas }) => replicas.get(host) ?? []);
    return [...new Map(replicas.map((one) => [one.block, { ...one }])).values()].slice(
      0,
      MAX_SHOWN,
    );
  }

  /** The data for the cards of the client and the NameNode. */
  summary(): Pick<Snapshot, 'upload' | 'pipeline' | 'blocks'> {
    const packets = (bytes: number): number => Math.ceil(bytes / this.layout.packetBytes);
    const counts = ([host, { state }]: [string, Replica]): boolean =>
      !this.dead.has(host) && (state === 'stored' || state === 'damaged');
    return {
      upload: { sent: packets(this.sentBytes), all: packets(this.layout.sizeBytes) },
      pipeline: this.pipeline,
      blocks: this.input.map(({ label, replicas }) => ({
        block: label,
        replicas: [...replicas].filter(counts).length,
      })),
    };
  }

  /** Records that a block's bytes have reached a host, up to the offset `end`. */
  recordArrival(block: Block, host: string, end: number): void {
    const replica = block.replicas.get(host);
    if (replica?.state !== 'writing') return;
    replica.share = Math.min(1, end / block.sizeBytes);
    const index = this.input.indexOf(block);
    if (index >= 0) this.sentBytes = Math.max(this.sentBytes, index * this.layout.blockBytes + end);
  }

  /** Updates the replicas from the next event. */
  apply(event: HowdahEvent): void {
    if (event.type === 'datanode.dead') this.dead.add(event.host);
    if (event.type === 'datanode.registered') this.dead.delete(event.host);
    if (event.type === 'block.allocated') this.allocate(event.block, event.path);
    const isWriterDone = event.type === 'file.closed' || event.type === 'file.abandoned';
    if (isWriterDone && event.path === INPUT) this.pipeline = [];
    const block = 'block' in event && this.byId.get(event.block);
    if (!block) return;
    const { label, partition, replicas } = block;
    const set = (host: string, state: Replica['state'], share: number): void =>
      void replicas.set(host, { block: label, partition, state, share });
    const old = 'host' in event ? replicas.get(event.host) : undefined;

    switch (event.type) {
      case 'pipeline.opened':
        for (const host of event.hosts) set(host, 'writing', event.offset / block.sizeBytes);
        if (partition !== undefined) return;
        this.pipeline = [
          { host: 'client' },
          ...event.hosts.map((host) => ({ host, part: label }) as Anchor),
        ];
        return;
      case 'block.committed':
        block.sizeBytes = event.sizeBytes;
        if (partition === undefined) this.committed = this.input.indexOf(block) + 1;
        return;
      case 'replica.copy-ordered':
        return set(event.host, 'writing', 0);
      case 'replica.stored':
        // A node that reports a replica has not read it, so damage may stay unseen.
        return set(event.host, old?.state === 'damaged' ? 'damaged' : 'stored', 1);
      case 'pipeline.failed':
      case 'replica.stale':
      case 'replica.corrupt':
        if (old?.share === 0) return void replicas.delete(event.host);
        return set(event.host, 'bad', old?.share ?? 1);
      case 'replica.copy-failed':
      case 'replica.deleted':
        return void replicas.delete(event.host);
    }
  }

  private allocate(id: number, path: string): void {
    const replicas = new Map<string, Replica>();
    const part = path.startsWith(`${OUTPUT}/`) && /-[mr]-(\d{5})[^/]*$/.exec(path);
    if (part) {
      const partition = Number(part[1]);
      this.byId.set(id, { id, label: `P${partition}`, partition, sizeBytes: 1, replicas });
    } else if (path === INPUT) {
      const { committed: index, layout } = this;
      const sizeBytes = Math.min(layout.blockBytes, layout.sizeBytes - index * layout.blockBytes);
      const abandoned = this.input[index];
      if (abandoned) this.byId.delete(abandoned.id);
      this.byId.set(id, (this.input[index] = { id, label: `B${index}`, sizeBytes, replicas }));
    }
  }
}
