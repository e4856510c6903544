import { hasCode, HowdahError, messageOf, type Clock, type ErrorCode } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import type { CallOptions } from '@howdah/rpc';
import type { CallId } from '../protocol/client-protocol.js';
import type { HdfsSettings } from '../settings.js';

/** After these, nobody knows whether the call took effect. */
const UNANSWERED: readonly ErrorCode[] = ['CONNECTION_LOST', 'DEADLINE_EXCEEDED'];
const TEMPORARY: readonly ErrorCode[] = [...UNANSWERED, 'CONNECTION_REFUSED', 'NOT_READY'];
/** A NameNode that has never answered is more likely stopped than restarting. */
const FIRST_CONTACT_MS = 5000;
const FIRST_PAUSE_MS = 20;
const MAX_PAUSE_MS = 1000;

type Method<Args, Result> = (args: Args, options?: CallOptions) => Promise<Result>;

/** How one call is retried. */
export interface RetryOptions {
  /** Ends the call at once, with its reason. */
  readonly signal?: AbortSignal;
  /** Waits for safe mode to end. A writer in the middle of a file does this, so as not to lose it. */
  readonly retriesInSafeMode?: boolean;
  /** How long one attempt may take, for work that is known to be long. */
  readonly timeoutMs?: number;
}

/** Sends calls to the NameNode until they are answered, so that a restart is only a pause. */
export class NameNodeCaller {
  private readonly pending = new Set<number>();
  private nextId = 0;
  private hasBeenAnswered = false;

  constructor(
    /** The client's unique name, such as `DFSClient-3f9a0c17b2e4d865`. */
    readonly name: string,
    private readonly clock: Clock,
    private readonly settings: HdfsSettings,
    private readonly closed: AbortSignal,
  ) {}

  /** Makes a call that is safe to repeat. */
  ask<Args, T>(method: Method<Args, T>, args: Args, options: RetryOptions = {}): Promise<T> {
    return this.retry((_, callOptions) => method(args, callOptions), options, '');
  }

  /** Makes a call that changes something. Its id lets the NameNode apply it only once. */
  async change<Args extends { call: CallId }, T>(
    method: Method<Args, T>,
    args: Omit<Args, 'call'>,
    options: RetryOptions = {},
  ): Promise<T> {
    const id = this.nextId++;
    this.pending.add(id);
    const attemptOnce = (attempt: number, callOptions: CallOptions): Promise<T> => {
      const [oldestPending = id] = this.pending;
      const call = { client: this.name, id, attempt, oldestPending };
      return method({ call, ...args } as Args, callOptions);
    };
    try {
      return await this.retry(attemptOnce, options, ' The change may or may not have been made.');
    } finally {
      this.pending.delete(id);
    }
  }

  private async retry<T>(
    send: (attempt: number, options: CallOptions) => Promise<T>,
    { signal, retriesInSafeMode, timeoutMs = this.settings.socketTimeoutMs }: RetryOptions,
    warningIfInDoubt: string,
  ): Promise<T> {
    const { clock, settings } = this;
    let isInDoubt = false;
    let waitedMs = 0;
    for (let attempt = 0; ; attempt++) {
      const startMs = clock.now();
      try {
        const result = await send(attempt, { timeoutMs, signal });
        this.hasBeenAnswered = true;
        return result;
      } catch (error) {
        (signal ?? this.closed).throwIfAborted();
        const isUnanswered = hasCode(error, ...UNANSWERED);
        const isRefused = hasCode(error, 'CONNECTION_REFUSED');
        this.hasBeenAnswered ||= !isRefused;
        if (!isRefused) isInDoubt = isUnanswered;
        if (!hasCode(error, ...TEMPORARY) && !(retriesInSafeMode && hasCode(error, 'SAFE_MODE'))) {
          throw error;
        }
        // Time that this process spent suspended does not count against the limit.
        waitedMs += Math.min(clock.now() - startMs, timeoutMs);
        const limitMs = this.hasBeenAnswered ? Infinity : FIRST_CONTACT_MS;
        if (waitedMs >= Math.min(settings.retryLimitMs, limitMs)) {
          if (!isUnanswered && !isRefused) throw error;
          throw new HowdahError(
            isInDoubt ? 'CONNECTION_LOST' : 'CONNECTION_REFUSED',
            `The NameNode does not answer. ${messageOf(error)}${isInDoubt ? warningIfInDoubt : ''}`,
            { cause: error },
          );
        }
      }
      const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** attempt, MAX_PAUSE_MS);
      await sleep(clock, pauseMs, signal ?? this.closed);
      waitedMs += pauseMs;
    }
  }
}
