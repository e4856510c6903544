import { hasCode, HowdahError } from '@howdah/contracts';
import type { Exchange } from './channel.js';
import type { Credentials } from './credentials.js';
import { withDeadline } from '@howdah/flow';
import { Dialling, type CallerEnvironment, type Target } from './dialling.js';
import type { CallOptions, Methods, Protocol, Stub } from './protocol.js';
import type { Session } from './session.js';

/** How long a call waits unless it is told otherwise: Hadoop's socket timeout. */
export const DEFAULT_TIMEOUT_MS = 60_000;

/** Calls servers as one user. It keeps one connection to each, and dials again when that is lost. */
export class RpcClient {
  private readonly diallings = new Set<Dialling>();
  private readonly newest = new Map<Target, Dialling>();
  private isClosed = false;

  constructor(
    private readonly environment: CallerEnvironment,
    private readonly credentials: Credentials,
  ) {}

  /** The name that its calls prove. */
  get user(): string {
    return this.credentials.user;
  }

  /** The methods of `protocol` at `target`. Nothing is dialled until one is called. */
  stub<P extends Protocol<Methods>>(protocol: P, target: Target): Stub<P> {
    const methods = Object.entries(protocol.methods).map(([name, { kind }]) => [
      name,
      (args: unknown, options: CallOptions = {}) =>
        this.invoke(target, `${protocol.name}.${name}`, args, options, (exchange) =>
          kind === 'call' ? exchange.result() : exchange,
        ),
    ]);
    return Object.fromEntries(methods) as Stub<P>;
  }

  /** Hangs up on every server. Calls under way fail, and later ones throw `CLOSED`. */
  close(): void {
    this.isClosed = true;
    for (const dialling of this.diallings) dialling.hangUp();
  }

  private async invoke(
    target: Target,
    method: string,
    args: unknown,
    { timeoutMs = DEFAULT_TIMEOUT_MS, signal }: CallOptions,
    outcome: (exchange: Exchange) => unknown,
  ): Promise<unknown> {
    if (this.isClosed) throw new HowdahError('CLOSED', 'The RPC client is closed.');
    const cancelled = (): Error => new HowdahError('CANCELLED', `${method} was cancelled.`);
    if (signal?.aborted) throw cancelled();
    const dialling = this.diallingTo(target);
    const release = dialling.hold();
    const heardBefore = dialling.messagesHeard;
    let exchange: Exchange | undefined;
    let isWanted = true;
    let giveUp = (): void => undefined;

    const answer = new Promise((resolve, reject) => {
      giveUp = () => reject(cancelled());
      const start = (session: Session): unknown =>
        isWanted && outcome((exchange = session.open(method, args)));
      dialling.ready.then(start).then(resolve, reject);
    });
    signal?.addEventListener('abort', giveUp);
    try {
      return await withDeadline(
        this.environment.clock,
        timeoutMs,
        `an answer to ${method}`,
        answer,
      );
    } catch (error) {
      isWanted = false;
      exchange?.cancel();
      const isSilent =
        hasCode(error, 'DEADLINE_EXCEEDED') && dialling.messagesHeard === heardBefore;
      // Another daemon may have taken the address that was looked up.
      const hasMoved = hasCode(error, 'UNSUPPORTED') && typeof target !== 'string';
      if (isSilent || hasMoved) dialling.retire();
      throw error;
    } finally {
      signal?.removeEventListener('abort', giveUp);
      release();
    }
  }

  private diallingTo(target: Target): Dialling {
    const known = this.newest.get(target);
    if (known?.isUsable) return known;
    const dialling = new Dialling(this.environment, target, this.credentials, () => {
      this.diallings.delete(dialling);
      if (this.newest.get(target) === dialling) this.newest.delete(target);
    });
    this.diallings.add(dialling);
    this.newest.set(target, dialling);
    return dialling;
  }
}
