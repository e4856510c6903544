import {
  HowdahError,
  type Address,
  type Connection,
  type Listener,
  type Transport,
} from '@howdah/contracts';
import type { Incarnation } from '../incarnation.js';
import type { SeededRandom } from '../random.js';
import type { Router, Endpoint } from './router.js';
import { Socket } from './socket.js';

/** Free ports count up from here and are never given twice, so an old address reaches nothing. */
const FIRST_FREE_PORT = 49152;

/** A process that listens at an address. */
interface Binding {
  readonly incarnation: Incarnation;
  readonly accept: (connection: Connection) => void;
  readonly accepted: Set<Socket>;
}

/** One host's listeners and connections. Its addresses have the form `host:port`. */
export class NetworkCard implements Endpoint {
  private readonly bindings = new Map<Address, Binding>();
  private nextPort = FIRST_FREE_PORT;

  readonly sockets = new Set<Socket>();
  hasPower = true;
  slowdown = 1;

  constructor(
    readonly name: string,
    readonly random: SeededRandom,
    private readonly router: Router,
    private readonly cards: ReadonlyMap<string, NetworkCard>,
  ) {}

  /** The network, as a process on this host sees it. */
  transport(incarnation: Incarnation): Transport {
    return {
      // Its addresses reach other simulated hosts, but no real child process.
      reach: 'process',
      listen: (accept, address) =>
        incarnation.guard(async () => this.listen(incarnation, accept, address)),
      connect: (address) => incarnation.guard(() => this.connect(incarnation, address)),
    };
  }

  /** Drops every listener and connection. Without power, the other ends are not told. */
  goDown({ hasPower }: { readonly hasPower: boolean }): void {
    this.hasPower &&= hasPower;
    this.bindings.clear();
    for (const socket of this.sockets) socket.onProcessEnd({ isSilent: !hasPower });
  }

  /** Restores power, so that the packets that waited for this host arrive. */
  comeUp(): void {
    if (this.hasPower) return;
    this.hasPower = true;
    this.router.retryBlocked();
  }

  private listen(
    incarnation: Incarnation,
    accept: Binding['accept'],
    address = this.freeAddress(),
  ): Listener {
    if (hostOf(address) !== this.name) {
      const problem = `${this.name} cannot listen at "${address}". Use ${this.name}:<port>.`;
      throw new HowdahError('INVALID_ARGUMENT', problem);
    }
    if (this.bindings.has(address)) {
      throw new HowdahError('ADDRESS_IN_USE', `Something already listens at ${address}.`);
    }
    const binding: Binding = { incarnation, accept, accepted: new Set() };
    this.bindings.set(address, binding);
    const close = async (): Promise<void> => {
      if (this.bindings.get(address) === binding) this.bindings.delete(address);
      for (const socket of binding.accepted) socket.close();
    };
    return { address, close: () => incarnation.guard(close) };
  }

  private connect(incarnation: Incarnation, address: Address): Promise<Connection> {
    const { router } = this;
    return new Promise((resolve, reject) => {
      const refuse = (): void =>
        reject(new HowdahError('CONNECTION_REFUSED', `Nobody listens at ${address}.`));
      // Even an unknown host takes time to refuse, or a caller that retries would stop the clock.
      const far = this.cards.get(hostOf(address) ?? '') ?? this;
      router.carry(this, far, () => {
        if (incarnation.isOver) return;
        const binding = far.bindings.get(address);
        if (!binding) return router.carry(far, this, refuse);
        const [caller, server] = Socket.pair(
          router,
          address,
          { endpoint: this, incarnation, socketSets: [this.sockets] },
          {
            endpoint: far,
            incarnation: binding.incarnation,
            socketSets: [far.sockets, binding.accepted],
          },
        );
        router.carry(far, this, () => resolve(caller));
        binding.accept(server);
      });
    });
  }

  private freeAddress(): Address {
    const address = `${this.name}:${this.nextPort++}`;
    return this.bindings.has(address) ? this.freeAddress() : address;
  }
}

function hostOf(address: Address): string | undefined {
  return /^(.+):\d+$/.exec(address)?.[1];
}
