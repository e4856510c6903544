import { HowdahError, MAX_FRAME_BYTES, type Connection, type ErrorCode } from '@howdah/contracts';
import * as z from 'zod/mini';
import { compiledIfBusy } from './compiled-schemas.js';
import { isRecord, pack, unpack } from './packing.js';

/** What one end says to the other about exchange number `id`. */
export type Message = { readonly id: number } & (
  | { readonly kind: 'open'; readonly method: string; readonly body?: unknown }
  | { readonly kind: 'item'; readonly body?: unknown }
  | { readonly kind: 'credit'; readonly items: number }
  | { readonly kind: 'end'; readonly body?: unknown }
  | { readonly kind: 'fail'; readonly code: ErrorCode; readonly message: string }
);

/** Arrays from this size on are sent as frames of their own, and not copied into the header. */
const BULK_BYTES = 4096;
/** Any further large arrays in one message are copied after all. */
const MAX_BULK_ARRAYS = 8;

const bulkName = z.string().check(z.refine((name) => name !== '__proto__'));
const common = { id: z.int(), bulk: z.array(bulkName).check(z.maxLength(MAX_BULK_ARRAYS)) };
const body = z.optional(z.unknown());
const header = z.discriminatedUnion('kind', [
  z.object({ ...common, kind: z.literal('open'), method: z.string(), body }),
  z.object({ ...common, kind: z.literal('item'), body }),
  z.object({ ...common, kind: z.literal('credit'), items: z.int().check(z.positive()) }),
  z.object({ ...common, kind: z.literal('end'), body }),
  z.object({ ...common, kind: z.literal('fail'), code: z.string(), message: z.string() }),
]);

/**
 * A message as frames: a header, then one for each of its large arrays.
 * @throws `FRAME_TOO_LARGE`, `INVALID_ARGUMENT`
 */
export function toFrames(message: Message): Uint8Array[] {
  const fields = 'body' in message && isRecord(message.body) ? message.body : {};
  const frames = Object.values(fields).some(isBulk)
    ? toBulkFrames(message, fields)
    : [pack({ bulk: [], ...message })];
  if (frames.every((frame) => frame.length <= MAX_FRAME_BYTES)) return frames;
  throw new HowdahError('FRAME_TOO_LARGE', `A message may not pass ${MAX_FRAME_BYTES} bytes.`);
}

/** The next message, or `undefined` when the connection has ended. Throws if it is malformed. */
export async function receiveMessage(connection: Connection): Promise<Message | undefined> {
  const frame = await connection.receive();
  if (!frame) return undefined;
  const message = compiledIfBusy(header).parse(unpack(frame));
  for (const name of message.bulk) {
    const array = await connection.receive();
    if (!array) return undefined;
    (message as { body: Record<string, unknown> }).body[name] = array;
  }
  return message as Message;
}

function toBulkFrames(message: Message, fields: Record<string, unknown>): Uint8Array[] {
  const bulk = Object.keys(fields)
    .filter((name) => isBulk(fields[name]))
    .slice(0, MAX_BULK_ARRAYS);
  const rest = pack({ bulk, ...message, body: without(fields, bulk) });
  return [rest, ...bulk.map((name) => fields[name] as Uint8Array)];
}

function without(fields: object, names: readonly string[]): object {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}

function isBulk(value: unknown): boolean {
  return value instanceof Uint8Array && value.length >= BULK_BYTES;
}
