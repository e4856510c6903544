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

/** A new network, which only the holders of this object can reach. */
export function inproc(): Transport {
  /** For each address in use, how to get a connection to its listener. */
  const diallers = new Map<Address, () => Connection>();
  let lastPort = 0;

  function freeAddress(): Address {
    do lastPort++;
    while (diallers.has(`inproc:${lastPort}`));
    return `inproc:${lastPort}`;
  }

  return {
    reach: 'process',

    async listen(accept, address = freeAddress()) {
      if (diallers.has(address)) {
        throw new HowdahError('ADDRESS_IN_USE', `Something already listens at ${address}.`);
      }
      const accepted = new Set<Connection>();
      const dial = (): Connection => {
        const [near, far] = connectionPair(() => accepted.delete(far));
        accepted.add(far);
        accept(far);
        return near;
      };
      diallers.set(address, dial);
      return {
        address,
        async close() {
          // By a second close, the address may belong to a new listener.
          if (diallers.get(address) === dial) diallers.delete(address);
          for (const connection of accepted) connection.close();
        },
      };
    },

    async connect(address) {
      const dial = diallers.get(address);
      if (!dial) throw new HowdahError('CONNECTION_REFUSED', `Nobody listens at ${address}.`);
      return dial();
    },
  };
}

/** The factory, for whoever loads this adapter by its module's name. */
export default inproc;
