import { bytes, call, count, defineProtocol, returns, stream } from '@howdah/rpc';
import * as z from 'zod/mini';

/** Names one roll of the log of one run of the NameNode. A restart makes it invalid. */
export interface CheckpointSignature {
  readonly namespaceId: number;
  /** Counts the starts of the NameNode. */
  readonly epoch: number;
  /** The transaction id of the last edit before the roll. */
  readonly txid: number;
}

/** How far the edit log has run ahead of the image. */
export interface LogStatus {
  readonly namespaceId: number;
  /** The transaction id of the last edit. */
  readonly txid: number;
  /** The size of the log since the newest image. */
  readonly editBytes: number;
}

const signature = z.object({ namespaceId: count, epoch: count, txid: count });

/** What the NameNode serves to the SecondaryNameNode, in the order of a checkpoint's steps. */
export const CheckpointProtocol = defineProtocol('CheckpointProtocol', {
  getLogStatus: call(z.object({}), returns<LogStatus>()),
  rollEditLog: call(
    z.object({}),
    returns<{
      readonly signature: CheckpointSignature;
      /** The image and the finished segments. */
      readonly files: readonly { readonly name: string; readonly sizeBytes: number }[];
    }>(),
  ),
  readFile: call(
    z.object({ signature, name: z.string(), offset: count, length: count }),
    returns<{ readonly data: Uint8Array }>(),
  ),
  putImage: stream(z.object({ signature }), returns<never>(), z.object({ data: bytes })),
});
