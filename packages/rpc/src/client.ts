import { hasCode, HowdahError, type Address, type Environment } from '@howdah/contracts';
import type { Exchange } from './channel.js';
import type { Credentials } from './credentials.js';
import { withDeadline } from './deadline.js';
import { introduce } from './handshake.js';
import type { CallOptions, Methods, Protocol, Stub } from './protocol.js';
import { Session } from './session.js';

/** How long a call waits unless it is told otherwise: Hadoop's socket timeout. */
export const DEFAULT_TIMEOUT_MS = 60_000;

/** Where a server is, or how to look that up: a daemon may come back at another address. */
export type Target = Address | (() => Promise<Address>);

/** A connection to one target, perhaps still in the making. */
interface Dialling {
  readonly ready: Promise<Session>;
  session?: Session;
  hangUp(): void;
}

/** Calls servers as one user. It keeps one connection to each, and dials again when that is lost. */
export class RpcClient {
  private readonly diallings = new Map<Target, Dialling>();
  private isClosed = false;

  constructor(
    private readonly environment: Pick<Environment, 'transport' | 'clock' | 'random'>,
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
    for (const dialling of this.diallings.values()) dialling.hangUp();
  }

  private async invoke(
    target: Target,
    method: string,
    args: unknown,
    { timeoutMs = DEFAULT_TIMEOUT_MS, signal }: CallOptions,
    outcome: (exchange: Exchange) => unknown,
  ): Promise<unknown> {
    if (this.isClosed) throw new HowdahError('CLOSED', 'The RPC client is closed.');
    const dialling = this.diallingTo(target);
    const heardBefore = dialling.session?.messagesHeard ?? 0;
    let exchange: Exchange | undefined;
    let isWanted = true;
    let giveUp = (): void => undefined;

    const answer = new Promise((resolve, reject) => {
      giveUp = () => reject(new HowdahError('CANCELLED', `${method} was cancelled.`));
      if (signal?.aborted) return giveUp();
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
      // A host that vanishes closes nothing. Silence is the only sign, and a new dial the only cure.
      const isSilent = (dialling.session?.messagesHeard ?? 0) === heardBefore;
      if (hasCode(error, 'DEADLINE_EXCEEDED') && isSilent) dialling.hangUp();
      throw error;
    } finally {
      signal?.removeEventListener('abort', giveUp);
    }
  }

  private diallingTo(target: Target): Dialling {
    const known = this.diallings.get(target);
    if (known && known.session?.isOpen !== false) return known;

    const { transport, clock, random } = this.environment;
    const aborter = new AbortController();
    const connect = async (): Promise<Session> => {
      const address = typeof target === 'string' ? target : await target();
      const connection = await transport.connect(address);
      const session = new Session(connection, clock, address);
      if (aborter.signal.aborted) session.close();
      aborter.signal.addEventListener('abort', () => session.close());
      await introduce(connection, address, this.credentials, random);
      dialling.session = session;
      void session.run().then(dialling.hangUp);
      return session;
    };
    const dialling: Dialling = {
      ready: new Promise((resolve, reject) => {
        connect().then(resolve, reject);
        aborter.signal.addEventListener('abort', () =>
          reject(new HowdahError('CONNECTION_LOST', 'Gave up on a connection that never opened.')),
        );
      }),
      hangUp: () => {
        if (this.diallings.get(target) === dialling) this.diallings.delete(target);
        aborter.abort();
      },
    };
    dialling.ready.catch(dialling.hangUp);
    this.diallings.set(target, dialling);
    return dialling;
  }
}
