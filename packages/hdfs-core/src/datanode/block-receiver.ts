import { HowdahError } from '@howdah/contracts';
import {
  concatMap,
  connect,
  defer,
  from,
  map,
  merge,
  range,
  Subject,
  takeWhile,
  tap,
  zip,
  type MonoTypeOperatorFunction,
  type Observable,
  type ObservableInput,
  type OperatorFunction,
} from 'rxjs';
import { endOf, type Ack, type Packet, type WriteRequest } from '../protocol/transfer-protocol.js';
import { forward, processResponses, type Downstream } from '../transfer/stages.js';
import { verifyPacket } from './replica-reader.js';

/** How many packets may be received and not yet acknowledged. This bounds every stage's queue. */
export const MAX_UNACKED_PACKETS = 8;

/** The writer, or the DataNode before this one. Each method gives one result. */
export interface Upstream {
  /** The next packet, or `undefined` if the sender has ended the stream. */
  receive(): ObservableInput<Packet | undefined>;
  send(ack: Ack): ObservableInput<unknown>;
}

/** Where a DataNode puts packets. */
export interface PacketStore {
  /** Gives one result. If the packet asks for a flush, everything so far is durable by then. */
  write(packet: Packet): ObservableInput<unknown>;
}

/**
 * One DataNode's part in a write pipeline: Hadoop's BlockReceiver. It emits each ack that it has
 * sent, and completes after the ack of the block's last packet.
 *
 * ```text
 *             packets                                            packets
 *           ----------> receive --> forward -------------------------------->
 *                                    |    |
 * upstream                         store  |                                   downstream
 *                                    |    v
 *           <---------- acknowledge <+--- processResponses <-----------------
 *              acks                                                acks
 * ```
 *
 * The stages work at the same time: one packet is stored while the next is forwarded.
 *
 * @param downstream - Absent at the last node of the pipeline.
 */
export function receiveBlock(
  { limitBytes, chunkBytes }: Pick<WriteRequest, 'limitBytes' | 'chunkBytes'>,
  upstream: Upstream,
  replica: PacketStore,
  downstream?: Downstream,
): Observable<Ack> {
  return defer(() => {
    const acks$ = new Subject<Ack>();
    const packets$ = receive(upstream, limitBytes, acks$);
    const done$ = downstream
      ? packets$.pipe(forward(downstream), both(store(replica), processResponses(downstream)))
      : packets$.pipe(verify(chunkBytes), store(replica));
    return done$.pipe(
      acknowledge(upstream),
      tap((ack) => acks$.next(ack)),
    );
  });
}

/**
 * The receive stage: the block's packets, up to the last. RxJS has no backpressure, so this stage
 * provides it: after the first few packets, it takes one more only for each ack that is sent.
 */
function receive(
  upstream: Upstream,
  limitBytes: number,
  acks$: Observable<Ack>,
): Observable<Packet> {
  return merge(acks$, range(MAX_UNACKED_PACKETS)).pipe(
    concatMap(() => upstream.receive()),
    map((packet) => {
      if (packet && endOf(packet) <= limitBytes) return packet;
      const problem = packet
        ? `A packet ends at offset ${endOf(packet)}, but the block holds only ${limitBytes} bytes.`
        : "The sender ended the stream before the block's last packet.";
      throw new HowdahError('PROTOCOL_ERROR', problem);
    }),
    takeWhile(({ flush }) => flush !== 'last', true),
  );
}

/** Only the last node verifies checksums: the bytes that reach it have passed through all the others. */
function verify(chunkBytes: number): MonoTypeOperatorFunction<Packet> {
  return tap((packet) => verifyPacket({ ...packet, chunkBytes }));
}

/** The store stage: writes each packet to the replica, one at a time. */
function store(replica: PacketStore): MonoTypeOperatorFunction<Packet> {
  return concatMap((packet) => from(replica.write(packet)).pipe(map(() => packet)));
}

/** The acknowledge stage: tells upstream that this node and all later ones have the packet. */
function acknowledge(upstream: Upstream): OperatorFunction<Packet, Ack> {
  return concatMap((packet) => {
    const ack = { offset: endOf(packet) };
    return from(upstream.send(ack)).pipe(map(() => ack));
  });
}

/** Gives each packet to two stages at once, and emits it when both are done with it. */
function both(
  first: MonoTypeOperatorFunction<Packet>,
  second: MonoTypeOperatorFunction<Packet>,
): MonoTypeOperatorFunction<Packet> {
  return connect((packets$) =>
    zip(packets$.pipe(first), packets$.pipe(second)).pipe(map(([packet]) => packet)),
  );
}
