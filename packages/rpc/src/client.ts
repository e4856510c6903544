import { hasCode, HowdahError, required } from '@howdah/contracts';
import { withDeadline } from '@howdah/flow';
import type { Exchange } from './channel.js';
import { ClientConnection, type CallerEnvironment, type Target } from './client-connection.js';
import type { Credentials } from './credentials.js';
import type { CallOptions, Methods, Protocol, Returns, Stub } from './protocol.js';
import { validate } from './schemas.js';
import type { Session } from './session.js';

/** How long a call waits unless it is told otherwise: Hadoop's socket timeout. */
export const DEFAULT_TIMEOUT_MS = 60_000;

/**
 * Calls servers as one user. It keeps one connection to each, which all calls and streams share, and
 * opens a new one when that is lost. It never repeats a call. A reply or an item that does not fit
 * its schema fails that call or stream with `PROTOCOL_ERROR`.
 *
 * @example
 * ```ts
 * const client = new RpcClient(environment, credentialsFor(secret, 'student'));
 * const greeter = client.stub(Greeter, server.address);
 * console.log(await greeter.greet({ greeting: 'Hello' }, { timeoutMs: 5000 }));
 * client.close();
 * ```
 *
 * @see [Security](manual:security)
 */
export class RpcClient {
  private readonly connections = new Set<ClientConnection>();
  private readonly newest = new Map<Target, ClientConnection>();
  private isClosed = false;

  constructor(
    private readonly environment: CallerEnvironment,
    private readonly credentials: Credentials,
  ) {}

  /** The user that it calls as. */
  get user(): string {
    return this.credentials.user;
  }

  /** The methods of `protocol` at `target`. No connection is opened until one is called. */
  stub<P extends Protocol<Methods>>(protocol: P, target: Target): Stub<P> {
    const callerOf =
      (name: string) =>
      (args: unknown, options: CallOptions = {}) => {
        const method = required(protocol.methods[name], 'a method of the protocol');
        return this.invoke(target, `${protocol.name}.${name}`, method, args, options);
      };
    const stub: Record<string, unknown> = {};
    for (const name in protocol.methods) stub[name] = callerOf(name);
    return stub as Stub<P>;
  }

  /** Closes every connection. Calls in progress fail, and later ones throw `CLOSED`. */
  close(): void {
    this.isClosed = true;
    for (const connection of this.connections) connection.close();
  }

  private async invoke(
    target: Target,
    name: string,
    method: Methods[string],
    args: unknown,
    { timeoutMs = DEFAULT_TIMEOUT_MS, signal }: CallOptions,
  ): Promise<unknown> {
    if (this.isClosed) throw new HowdahError('CLOSED', 'The RPC client is closed.');
    const cancelled = (): Error => new HowdahError('CANCELLED', `${name} was cancelled.`);
    if (signal?.aborted) throw cancelled();
    const connection = this.connectionTo(target);
    const release = connection.hold();
    const receivedBefore = connection.messagesReceived;
    let exchange: Exchange | undefined;
    let isWanted = true;
    let cancel = (): void => undefined;

    const answer = new Promise((resolve, reject) => {
      cancel = () => reject(cancelled());
      const start = (session: Session): void => {
        if (!isWanted) return;
        const { peer } = session;
        exchange = session.open(name, args);
        if (method.kind === 'call') {
          const check = checker(method.result, `reply to ${name} from ${peer}`);
          exchange.result().then(check).then(resolve, reject);
        } else {
          exchange.check = checker(method.down, `item of ${name} from ${peer}`);
          resolve(exchange);
        }
      };
      connection.ready.then(start).catch(reject);
    });
    signal?.addEventListener('abort', cancel);
    try {
      return await withDeadline(this.environment.clock, timeoutMs, `an answer to ${name}`, answer);
    } catch (error) {
      isWanted = false;
      exchange?.cancel();
      const isSilent =
        hasCode(error, 'DEADLINE_EXCEEDED') && connection.messagesReceived === receivedBefore;
      // Another daemon may have taken the address that was looked up.
      const hasMoved = hasCode(error, 'UNSUPPORTED') && typeof target !== 'string';
      if (isSilent || hasMoved) connection.retire();
      throw error;
    } finally {
      signal?.removeEventListener('abort', cancel);
      release();
    }
  }

  private connectionTo(target: Target): ClientConnection {
    const known = this.newest.get(target);
    if (known?.isUsable) return known;
    const connection = new ClientConnection(this.environment, target, this.credentials, () => {
      this.connections.delete(connection);
      if (this.newest.get(target) === connection) this.newest.delete(target);
    });
    this.connections.add(connection);
    this.newest.set(target, connection);
    return connection;
  }
}

function checker({ schema }: Returns<unknown>, what: string): (value: unknown) => unknown {
  return (value) => (schema ? validate(schema(), value, what, 'PROTOCOL_ERROR') : value);
}
