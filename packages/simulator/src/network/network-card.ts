import {
  HowdahError,
  type Address,
  type Connection,
  type Listener,
  type Transport,
} from '@howdah/contracts';
import type { Life } from '../life.js';
import type { SeededRandom } from '../random.js';
import type { Fabric, Station } from './fabric.js';
import { Socket } from './socket.js';

/** Free ports count up from here and are never given twice, so a stale address stays dead. */
const FIRST_FREE_PORT = 49152;

/** A process that listens at an address. */
interface Binding {
  readonly life: Life;
  readonly accept: (connection: Connection) => void;
  readonly accepted: Set<Socket>;
}

/** One host's place on the network. Its addresses have the form `host:port`. */
export class NetworkCard implements Station {
  private readonly bindings = new Map<Address, Binding>();
  private nextPort = FIRST_FREE_PORT;

  /** Its open connections. */
  readonly sockets = new Set<Socket>();
  hasPower = true;
  slowdown = 1;

  constructor(
    readonly name: string,
    readonly random: SeededRandom,
    private readonly fabric: Fabric,
    private readonly cards: ReadonlyMap<string, NetworkCard>,
  ) {}

  /** The network, as a process on this host sees it. */
  transport(life: Life): Transport {
    return {
      // Its addresses reach other simulated hosts, but no real child process.
      reach: 'process',
      listen: (accept, address) => life.guard(async () => this.listen(life, accept, address)),
      connect: (address) => life.guard(() => this.connect(life, address)),
    };
  }

  /** Drops every listener and connection. Without power, the other ends are not told. */
  goDown({ hasPower }: { readonly hasPower: boolean }): void {
    this.hasPower &&= hasPower;
    this.bindings.clear();
    for (const socket of this.sockets) socket.abandon({ isSilent: !hasPower });
  }

  /** Answers again, if it had lost power. */
  comeUp(): void {
    if (this.hasPower) return;
    this.hasPower = true;
    this.fabric.resume();
  }

  private listen(life: Life, accept: Binding['accept'], address = this.freeAddress()): Listener {
    if (hostOf(address) !== this.name) {
      const problem = `${this.name} cannot listen at "${address}". Use ${this.name}:<port>.`;
      throw new HowdahError('INVALID_ARGUMENT', problem);
    }
    if (this.bindings.has(address)) {
      throw new HowdahError('ADDRESS_IN_USE', `Something already listens at ${address}.`);
    }
    const binding: Binding = { life, accept, accepted: new Set() };
    this.bindings.set(address, binding);
    const close = async (): Promise<void> => {
      if (this.bindings.get(address) === binding) this.bindings.delete(address);
      for (const socket of binding.accepted) socket.close();
    };
    return { address, close: () => life.guard(close) };
  }

  private connect(life: Life, address: Address): Promise<Connection> {
    const { fabric } = this;
    return new Promise((resolve, reject) => {
      const refuse = (): void =>
        reject(new HowdahError('CONNECTION_REFUSED', `Nobody listens at ${address}.`));
      // Even an unknown host takes time to refuse, or a caller that retries would stop the clock.
      const far = this.cards.get(hostOf(address) ?? '') ?? this;
      fabric.carry(this, far, () => {
        if (life.isOver) return;
        const binding = far.bindings.get(address);
        if (!binding) return fabric.carry(far, this, refuse);
        const [caller, server] = Socket.pair(
          fabric,
          address,
          { station: this, life, registers: [this.sockets] },
          { station: far, life: binding.life, registers: [far.sockets, binding.accepted] },
        );
        fabric.carry(far, this, () => resolve(caller));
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
