import type {
  Address,
  Connection,
  Listener,
  Transport,
  TransportFactory,
  TransportOptions,
} from '@howdah/contracts';
import { clausesOn, type Capability, type Trial } from '../clause.js';
import { Violation } from '../expect.js';
import { problemOf, underClause } from '../problems.js';
import type { Ends } from './deliveries.js';

/** Declares a clause of the transport's spec. */
export const clause = clausesOn<TransportSubject>();

/** The capability of a transport that connects processes. */
export const reachesNetwork: Capability<TransportSubject> = {
  description: "`reach: 'network'`",
  isDeclaredBy: ({ transport }) => transport.reach === 'network',
};

/** One of the two ends of a connection. */
export type Side = 'caller' | 'server';

/** Both sides. */
export const SIDES: readonly Side[] = ['caller', 'server'];

/** The inputs of a clause that is checked in each direction. */
export const eitherSender: readonly { sender: Side }[] = [
  { sender: 'caller' },
  { sender: 'server' },
];

/** A listener, with the connections that it has accepted. */
export interface Server {
  readonly listener: Listener;
  readonly accepted: readonly Connection[];
  /** Connects to it, by default from its own transport, and waits for it to accept. One at a time. */
  connectPair(from?: Transport): Promise<Ends>;
}

/** A fresh transport. What is opened through this is closed after the trial. */
export interface TransportSubject {
  readonly transport: Transport;
  readonly trial: Trial;
  /** Calls the factory again. */
  another(options?: TransportOptions): Promise<TransportSubject>;
  /** A listener that hands its connections to `accept`. */
  serve(accept: (connection: Connection) => void, address?: Address): Promise<Listener>;
  listen(address?: Address): Promise<Server>;
  connect(address: Address, from?: Transport): Promise<Connection>;
  /** A connection to a listener of its own. The end of the side `first` comes first. */
  pair(first?: Side): Promise<Ends>;
}

/** Makes a {@link TransportSubject}. */
export async function openTransport(
  factory: TransportFactory,
  trial: Trial,
  options?: TransportOptions,
): Promise<TransportSubject> {
  const results = { listen: 'listener', connect: 'connection' };
  const transport = trial.watch('transport', await factory(options), results);

  async function connect(address: Address, from = transport): Promise<Connection> {
    const connection = await from.connect(address);
    trial.defer(() => connection.close());
    return connection;
  }

  async function serve(accept: (far: Connection) => void, address?: Address): Promise<Listener> {
    const listener = await transport.listen((connection) => {
      trial.defer(() => connection.close());
      accept(trial.watch('connection', connection));
    }, address);
    trial.defer(() => listener.close());
    return listener;
  }

  async function listen(address?: Address): Promise<Server> {
    const accepted: Connection[] = [];
    let onAccept: ((connection: Connection) => void) | undefined;
    const listener = await serve((connection) => {
      accepted.push(connection);
      onAccept?.(connection);
    }, address);
    const connectPair = async (from?: Transport): Promise<Ends> => {
      const far = new Promise<Connection>((resolve) => (onAccept = resolve));
      return [await connect(listener.address, from), await far];
    };
    return { listener, accepted, connectPair };
  }

  return {
    transport,
    trial,
    another: (given) => openTransport(factory, trial, given),
    serve,
    listen,
    connect,
    pair: async (first = 'caller') =>
      startingWith(first, await underClause('NET-1', async () => (await listen()).connectPair())),
  };
}

/** The same ends, with that of `side` first. */
export function startingWith(side: Side, [near, far]: Ends): Ends {
  return side === 'caller' ? [near, far] : [far, near];
}

/** Runs one of the many cases of a trial. A failure then starts with `which`, such as "At byte 3". */
export async function inCase<T>(which: string, part: () => Promise<T>): Promise<T> {
  try {
    return await part();
  } catch (cause) {
    const breaks = cause instanceof Violation ? cause.breaks : undefined;
    throw Object.assign(new Violation(`${which}: ${problemOf(cause)}`, { cause }), { breaks });
  }
}
