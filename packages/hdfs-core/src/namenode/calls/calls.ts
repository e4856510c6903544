import type { Handlers, Methods, Protocol } from '@howdah/rpc';
import type { Caller } from '../namespace/caller.js';

/** The methods of a protocol, as functions that decide at once and return the reply. */
export type Calls<P extends Protocol<Methods>> = {
  readonly [Name in keyof Handlers<P>]: Handlers<P>[Name] extends (
    request: infer Request,
    context: never,
  ) => infer Reply
    ? (request: Request, caller: Caller) => Awaited<Reply>
    : never;
};
