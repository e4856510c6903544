import { once } from 'node:events';
import type { Address, Connection, Listener, TransportFactory } from '@howdah/contracts';
import { behaviours, type Behaviour } from './behaviours.js';
import { FAST_CLOCK, speedUpClock } from './fast-clock.js';
import { expectConnectionsCollected, expectNoLeak } from './leaks.js';
import { connectAll, expectLongWaitSurvived, type Waiting } from './long-wait.js';

// This module is loaded before the adapter, which may start a timer as it loads.
if (process.env[FAST_CLOCK]) speedUpClock();

/** What this port's clauses do in a second process. */
export interface RemoteTransport {
  /** Listens. Each caller's first frame names a behaviour, which starts after an empty frame in answer. */
  listen(address?: Address): Promise<Address>;
  /** Connects, sends `name` as the first frame, and starts the behaviour. */
  connect(address: Address, name: string, behaviour: Behaviour): Promise<void>;
  /** Starts to connect several times, and does not wait for that. */
  startConnecting(address: Address, count: number): void;
  /** Closes every listener and connection, and resolves when nothing keeps the process alive. */
  closeAndExit(): Promise<void>;
  /** Opens the connections for the long wait. */
  prepareLongWait(): Promise<void>;
  /** It needs the fast clock, and `prepareLongWait`. */
  expectLongWaitSurvived(): Promise<void>;
  expectNoLeak(): Promise<void>;
  expectConnectionsCollected(): Promise<void>;
}

/** Makes the second process's transport. */
export async function serve(factory: TransportFactory): Promise<RemoteTransport> {
  // A task has a working folder of its own.
  process.chdir('/');
  const transport = await factory();
  const listeners: Listener[] = [];
  const connections: Connection[] = [];
  let waiting: Waiting;

  async function answer(far: Connection): Promise<void> {
    connections.push(far);
    const name = await far.receive();
    if (!name) return far.close();
    await far.send(new Uint8Array(0));
    await behaviours[new TextDecoder().decode(name) as Behaviour](far);
  }

  return {
    async listen(address) {
      const listener = await transport.listen((far) => inBackground(answer(far)), address);
      listeners.push(listener);
      return listener.address;
    },
    async connect(address, name, behaviour) {
      const near = await transport.connect(address);
      connections.push(near);
      await near.send(new TextEncoder().encode(name));
      inBackground(behaviours[behaviour](near));
    },
    startConnecting(address, count) {
      for (let started = 0; started < count; started++) inBackground(transport.connect(address));
    },
    async closeAndExit() {
      for (const connection of connections) connection.close();
      await Promise.all(listeners.map((listener) => listener.close()));
      process.channel?.unref();
      await once(process, 'beforeExit');
    },
    async prepareLongWait() {
      waiting = await connectAll(transport);
    },
    expectLongWaitSurvived: () => expectLongWaitSurvived(waiting),
    expectNoLeak: () => expectNoLeak(transport),
    expectConnectionsCollected: () => expectConnectionsCollected(transport),
  };
}

/** If it fails, the clause sees that at its own end of the connection. */
function inBackground(work: Promise<unknown>): void {
  work.catch(() => undefined);
}
