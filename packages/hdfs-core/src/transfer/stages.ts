/*
 * The two stages of the write pipeline that the client and the DataNodes share. Packets go into each
 * stage, and the same packets come out, in order, when the stage is done with them.
 */
import { HowdahError } from '@howdah/contracts';
import { concatMap, from, map, type MonoTypeOperatorFunction, type ObservableInput } from 'rxjs';
import { endOf, type Ack, type Packet } from '../protocol/transfer-protocol.js';

/** The failure of one node of a pipeline. The writer drops that node, and continues. */
export class PipelineFailure extends HowdahError {
  constructor(
    /** The node's place in the pipeline, from 0. */
    readonly position: number,
    reason: string,
  ) {
    super('PIPELINE_FAILED', reason);
  }
}

/** The next node of a pipeline. Each method gives one result: as a promise, or as an Observable. */
export interface Downstream {
  /** Its place in the pipeline, from 0. */
  readonly position: number;
  /** Never fails: the next ack tells of a failure, and of which node. */
  send(packet: Packet): ObservableInput<unknown>;
  /** The next ack. A timeout or a lost connection is given as this node's failure. */
  receiveAck(): ObservableInput<Ack>;
}

/** The forward stage: sends each packet to the next node, and does not wait for its ack. */
export function forward(downstream: Downstream): MonoTypeOperatorFunction<Packet> {
  return concatMap((packet) => from(downstream.send(packet)).pipe(map(() => packet)));
}

/**
 * Hadoop's ResponseProcessor: holds each forwarded packet until its ack comes, and checks the ack's
 * offset. The packets that wait here are the ack queue. No timeout runs while it is empty, so a
 * writer may pause for as long as it likes.
 *
 * ```text
 * forwarded   -a-b-c---------
 * acks        -----A---B-C---
 * out         -----a---b-c---
 * ```
 *
 * The stream fails with a {@link PipelineFailure}.
 */
export function processResponses(downstream: Downstream): MonoTypeOperatorFunction<Packet> {
  return concatMap((packet) =>
    from(downstream.receiveAck()).pipe(
      map((ack) => {
        if ('reason' in ack) throw new PipelineFailure(ack.failedPosition, ack.reason);
        if (ack.offset === endOf(packet)) return packet;
        throw new PipelineFailure(
          downstream.position,
          `Expected an ack for offset ${endOf(packet)}, where the next packet ends, but the ` +
            `DataNode sent one for offset ${ack.offset}.`,
        );
      }),
    ),
  );
}
