import { unpack, type Message } from '@howdah/rpc';
import type { Delivery } from '@howdah/simulator';

/** What a frame carried, in as much detail as the playground draws. */
export type Traffic =
  | { readonly kind: 'call' }
  | { readonly kind: 'ack'; readonly block: number }
  /** Bytes of a block, up to the offset `end`: down a pipeline, or to a reader. */
  | { readonly kind: 'packet' | 'read'; readonly block: number; readonly end: number }
  /** `chunks` has all that its stream has carried so far. */
  | {
      readonly kind: 'partition';
      readonly map: string;
      readonly partition: number;
      readonly chunks: readonly Uint8Array[];
    };

/** The fields that are read here, of the data transfer and shuffle protocols. */
interface Body {
  readonly order: { readonly id: number };
  readonly block: { readonly id: number };
  readonly attempt: string;
  readonly partition: number;
  readonly offset?: number;
  readonly data?: Uint8Array;
}

/** A message as it is sent: its large arrays are named here, and follow as frames of their own. */
type Header = Message & { readonly bulk?: readonly string[]; readonly body?: Body };

/** What the decoder remembers of one connection's earlier frames. */
interface ConnectionState {
  /** The streams that were opened on it, by number. */
  readonly streams: Map<
    number,
    { readonly method: string; readonly request: Body; readonly chunks: Uint8Array[] }
  >;
  /** For each direction, a message that still waits for some of its large arrays. */
  readonly unfinished: Map<boolean, { header: Header; missing: string[] }>;
}

const STREAM = /\.(writeBlock|readBlock|mapOutput|mapOutputSize)$/;

/** Reads the frames of the simulated network, as a packet sniffer would. */
export class FrameDecoder {
  private readonly connections = new Map<symbol, ConnectionState>();

  /** What a frame completes, if anything worth drawing. Give it every frame, in order. */
  read(delivery: Delivery): Traffic | undefined {
    const connection = this.connections.get(delivery.connection) ?? {
      streams: new Map(),
      unfinished: new Map(),
    };
    this.connections.set(delivery.connection, connection);
    const message = assemble(connection, delivery);
    if (message?.kind === 'open') {
      const method = STREAM.exec(message.method)?.[1];
      if (method)
        connection.streams.set(message.id, { method, request: message.body!, chunks: [] });
      return { kind: 'call' };
    }
    const stream = message && connection.streams.get(message.id);
    // A small map output comes with the answer that gives its size.
    const hasOutput = stream?.method === 'mapOutputSize' && message?.body?.data !== undefined;
    if (message?.kind !== 'item' && !hasOutput) return undefined;
    if (!stream) return { kind: 'call' };

    const { method, request, chunks } = stream;
    if (method === 'mapOutput' || hasOutput) {
      chunks.push(message.body!.data!);
      return { kind: 'partition', map: request.attempt, partition: request.partition, chunks };
    }
    const { offset, data } = message.body!;
    // An empty packet only closes its block, and an ack with no offset reports a failure.
    if (offset === undefined || data?.length === 0) return { kind: 'call' };
    if (!data) return { kind: 'ack', block: request.order.id };
    const end = offset + data.length;
    return method === 'readBlock'
      ? { kind: 'read', block: request.block.id, end }
      : { kind: 'packet', block: request.order.id, end };
  }
}

/** The message that this frame is the last of. */
function assemble(
  { unfinished }: ConnectionState,
  { isFromCaller, frame }: Delivery,
): Header | undefined {
  let message = unfinished.get(isFromCaller);
  if (message) {
    Object.assign(message.header.body!, { [message.missing.shift()!]: frame });
  } else {
    const header = unpack(frame) as Header;
    message = { header, missing: [...(header.bulk ?? [])] };
  }
  if (message.missing.length > 0) return void unfinished.set(isFromCaller, message);
  unfinished.delete(isFromCaller);
  return message.header;
}
