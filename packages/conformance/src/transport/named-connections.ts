import { hasCode, type Address, type Connection, type Listener } from '@howdah/contracts';
import { nextFrame, type Ends } from './deliveries.js';
import type { TransportSubject } from './subject.js';

/**
 * A listener whose callers each send a name as their first frame. So they may connect many at once,
 * or from another process, and a connection that ends without a frame is not taken for theirs.
 */
export interface NamingServer {
  readonly listener: Listener;
  /** Waits for the connection that sends this name. */
  accepted(name: string): Promise<Connection>;
  /** Connects to it, by default at its own address. */
  connectPair(address?: Address): Promise<Ends>;
  /** Resolves once each connection accepted so far has sent a name, or has ended. */
  untilAllNamedOrEnded(): Promise<unknown>;
}

/** Makes a {@link NamingServer}. */
export async function listenForNames(
  { serve, connect }: TransportSubject,
  address?: Address,
): Promise<NamingServer> {
  const slots = new Map<string, { far: Promise<Connection>; fill(far: Connection): void }>();
  const firstFrames: Promise<void>[] = [];
  let pairs = 0;
  let fail: (error: unknown) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  failure.catch(() => undefined);

  function slotOf(name: string): { far: Promise<Connection>; fill(far: Connection): void } {
    if (!slots.has(name)) {
      let fill!: (far: Connection) => void;
      slots.set(name, { far: new Promise((resolve) => (fill = resolve)), fill });
    }
    return slots.get(name)!;
  }

  async function readName(far: Connection): Promise<void> {
    const frame = await nextFrame(far);
    if (frame) slotOf(new TextDecoder().decode(frame)).fill(far);
    else far.close();
  }

  const listener = await serve((far) => firstFrames.push(readName(far).catch(fail)), address);
  const accepted = (name: string): Promise<Connection> => Promise.race([slotOf(name).far, failure]);
  return {
    listener,
    accepted,
    async connectPair(at = listener.address) {
      const name = `pair ${++pairs}`;
      const near = await connect(at);
      await near.send(new TextEncoder().encode(name));
      return [near, await accepted(name)];
    },
    untilAllNamedOrEnded: () => Promise.race([failure, Promise.all(firstFrames)]),
  };
}

/** Connects to a listener that may go away meanwhile. Resolves to `undefined` if that fails as it may. */
export function connectIfPossible(
  { connect }: TransportSubject,
  address: Address,
): Promise<Connection | undefined> {
  return connect(address).catch((error: unknown) => {
    if (hasCode(error, 'CONNECTION_REFUSED', 'CONNECTION_LOST', 'IO_ERROR')) return undefined;
    throw error;
  });
}
