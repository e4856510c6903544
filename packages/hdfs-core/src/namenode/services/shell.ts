import type { Clock } from '@howdah/contracts';
import type { CallContext } from '@howdah/rpc';
import type { Caller } from '../namespace/caller.js';
import type { Namesystem } from '../namesystem.js';
import type { EditLog } from '../storage/edit-log.js';

/** The state machine, with the clock and the edit log that it does not touch itself. */
export interface Shell {
  readonly system: Namesystem;
  readonly log: EditLog;
  readonly clock: Clock;
}

/**
 * Makes an RPC handler from one of the functions in `calls/`. The call is decided in memory at once.
 * Its reply, or its error, then waits until every edit that it could have seen is on disk.
 */
export function durable<Request, Reply>(
  { system, log, clock }: Shell,
  decide: (request: Request, caller: Caller) => Reply,
): (request: Request, context: CallContext) => Promise<Reply> {
  return async (request, { user }) => {
    const txidBefore = system.namespace.txid;
    // Not even a read can be answered from a namespace that holds refused edits.
    if (log.hasLostEdits) system.safeMode.check();
    try {
      return system.handle(user, clock.now(), (caller) => decide(request, caller));
    } finally {
      await log.synced(system.namespace.txid > txidBefore);
    }
  };
}
