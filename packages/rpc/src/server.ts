import {
  HowdahError,
  messageOf,
  reporter,
  required,
  type Address,
  type Connection,
  type Environment,
  type Listener,
} from '@howdah/contracts';
import { withDeadline } from '@howdah/flow';
import type { Exchange } from './channel.js';
import { DEFAULT_TIMEOUT_MS } from './client.js';
import type { ClusterSecret } from './credentials.js';
import { authenticate } from './handshake.js';
import type { CallContext, Handlers, Methods, Protocol } from './protocol.js';
import { validate } from './schemas.js';
import { Session } from './session.js';

/** How many calls and streams one connection may have in progress. */
export const MAX_CALLS_PER_CONNECTION = 4096;

/** A protocol joined to its handlers, by {@link implement}. */
export interface Service {
  readonly protocol: Protocol<Methods>;
  readonly handlers: Readonly<Record<string, (...args: never[]) => unknown>>;
  /** Whether only the cluster's owner, and so its daemons, may call. */
  readonly ownerOnly: boolean;
}

/** Joins a protocol to its handlers. A `HowdahError` that one throws reaches the caller as it is. */
export function implement<P extends Protocol<Methods>>(
  protocol: P,
  handlers: Handlers<P>,
  { ownerOnly = false }: { readonly ownerOnly?: boolean } = {},
): Service {
  return { protocol, handlers, ownerOnly };
}

/** Its signal is made only if the handler asks for it. */
class ExchangeContext implements CallContext {
  constructor(
    readonly user: string,
    private readonly exchange: Exchange,
  ) {}

  get signal(): AbortSignal {
    return this.exchange.signal;
  }
}

/** The options of {@link serve}. */
export interface ServeOptions {
  /** Every caller must hold a key that is derived from this. */
  readonly secret: ClusterSecret;
  /** The server's name in events and errors, such as `namenode`. */
  readonly name: string;
  /** Where to listen; a free address by default. */
  readonly address?: Address;
}

/**
 * Serves `services` at one address. A caller must first prove that it holds a key of this cluster,
 * and each request is checked against its schema before a handler sees it.
 *
 * @example
 * ```ts
 * const server = await serve(environment, { secret, name: 'greeter' }, [
 *   implement(Greeter, { greet: ({ greeting }, { user }) => `${greeting}, ${user}` }),
 * ]);
 * ```
 *
 * @throws `ADDRESS_IN_USE`
 * @see [Security](manual:security)
 */
export async function serve(
  environment: Omit<Environment, 'conf'>,
  { secret, name, address }: ServeOptions,
  services: readonly Service[],
): Promise<Listener> {
  const { transport, clock, random } = environment;
  const report = reporter(environment, name);
  const sessions = new Set<Session>();

  async function accept(connection: Connection): Promise<void> {
    const session = new Session(connection, clock, 'the caller');
    sessions.add(session);
    try {
      const proof = authenticate(connection, (await listening).address, secret, random);
      const user = await withDeadline(clock, DEFAULT_TIMEOUT_MS, "a caller's proof", proof);
      await session.run((method, args, exchange) => {
        answer(session, user, method, args, exchange).catch((error: unknown) =>
          exchange.cancel(error),
        );
      });
    } catch (error) {
      if (session.isOpen) report({ type: 'rpc.refused', reason: messageOf(error) });
    } finally {
      session.close();
      sessions.delete(session);
    }
  }

  async function answer(
    session: Session,
    user: string,
    fullName: string,
    args: unknown,
    exchange: Exchange,
  ): Promise<void> {
    const dot = fullName.lastIndexOf('.');
    const [protocolName, methodName] = [fullName.slice(0, dot), fullName.slice(dot + 1)];
    const service = services.find(({ protocol }) => protocol.name === protocolName);
    if (!service || !Object.hasOwn(service.protocol.methods, methodName)) {
      throw new HowdahError('UNSUPPORTED', `The ${name} has no method ${fullName}.`);
    }
    if (service.ownerOnly && user !== secret.owner) {
      throw new HowdahError('PERMISSION_DENIED', `Only ${secret.owner} may call ${fullName}.`);
    }
    if (session.load > MAX_CALLS_PER_CONNECTION) {
      const limit = `${MAX_CALLS_PER_CONNECTION} calls at once on one connection`;
      throw new HowdahError('INVALID_ARGUMENT', `The ${name} takes at most ${limit}.`);
    }
    const method = required(service.protocol.methods[methodName], 'a method of the protocol');
    const handler = required(service.handlers[methodName], "a method's handler").bind(
      service.handlers,
    ) as (...args: unknown[]) => unknown;
    const request = validate(method.args, args, `request to ${fullName}`);
    const context = new ExchangeContext(user, exchange);
    if (method.kind === 'call') return exchange.end(await handler(request, context));
    exchange.check = (item) => validate(method.up, item, `item for ${fullName}`);
    await handler(request, exchange, context);
    exchange.end();
  }

  const listening = transport.listen((connection) => void accept(connection), address);
  const listener = await listening;
  return {
    address: listener.address,
    close() {
      for (const session of sessions) session.close();
      return listener.close();
    },
  };
}
