/**
 * A transport that stays inside one process. Each call of {@link inproc} makes a network of its own.
 *
 * @example
 * ```ts
 * import { inproc } from '@howdah/transport-inproc';
 *
 * const transport = inproc();
 * const listener = await transport.listen((connection) => void connection.send(Uint8Array.of(42)));
 * const connection = await transport.connect(listener.address);
 * console.log(await connection.receive()); // Uint8Array(1) [ 42 ]
 * await listener.close();
 * ```
 *
 * @packageDocumentation
 */
import { HowdahError, type Address, type Connection, type Transport } from '@howdah/contracts';
import { connectionPair } from './connection.js';

/**
 * A new network, which only code that has this object can reach. Frames are passed on, not copied.
 *
 * @example
 * ```ts
 * // Daemons and clients that are to talk to each other share one transport.
 * const environment = systemEnvironment({ transport: inproc() });
 * ```
 *
 * @see [The transport spec](manual:spec/transport), from [NET-1](manual:spec/transport#net-1) on
 * @see [Adapters](manual:adapters)
 */
export function inproc(): Transport {
  /** For each address in use, how to get a connection to its listener. */
  const listeners = new Map<Address, () => Connection>();
  let lastPort = 0;

  function freeAddress(): Address {
    do lastPort++;
    while (listeners.has(`inproc:${lastPort}`));
    return `inproc:${lastPort}`;
  }

  return {
    reach: 'process',

    async listen(accept, address = freeAddress()) {
      if (listeners.has(address)) {
        throw new HowdahError('ADDRESS_IN_USE', `Something already listens at ${address}.`);
      }
      const accepted = new Set<Connection>();
      const connectTo = (): Connection => {
        const [clientEnd, serverEnd] = connectionPair(() => accepted.delete(serverEnd));
        accepted.add(serverEnd);
        accept(serverEnd);
        return clientEnd;
      };
      listeners.set(address, connectTo);
      return {
        address,
        async close() {
          // By a second close, the address may belong to a new listener.
          if (listeners.get(address) === connectTo) listeners.delete(address);
          for (const connection of accepted) connection.close();
        },
      };
    },

    async connect(address) {
      const connectTo = listeners.get(address);
      if (!connectTo) throw new HowdahError('CONNECTION_REFUSED', `Nobody listens at ${address}.`);
      return connectTo();
    },
  };
}

/** The same as {@link inproc}. An adapter that is loaded by name is its module's default export. */
export default inproc;
