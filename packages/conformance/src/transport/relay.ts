import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Address } from '@howdah/contracts';
import type { LocalAddress, Place } from './local-address.js';
import type { Side } from './subject.js';

/** How a relay passes bytes on. By default it does so as they come. */
export interface Shape {
  /** It writes pieces of these sizes in turn, each once the one before has been read. */
  readonly pieceSizes?: readonly number[];
  /** It waits this long before each piece, and joins all that has come meanwhile. */
  readonly delayMs?: number;
}

/** When and how a relay breaks its connections. */
export interface Cut {
  /** The side whose bytes are counted. */
  readonly from: Side;
  /** How many of them still get through. */
  readonly afterBytes: number;
  /** Whether the ends see a reset, and not the end of the stream. Only TCP has that. */
  readonly isReset: boolean;
}

/**
 * Stands between callers and one listener, and treats their bytes as a real network may. It never
 * changes or reorders them.
 *
 * ```text
 * caller ----> relay.address ----> the listener's address
 * ```
 */
export class Relay {
  /** What a caller gives to `connect`. */
  address: Address = '';
  shape: Shape = {};
  /** How many bytes of each side it has passed on. */
  readonly passedBytes: Record<Side, number> = { caller: 0, server: 0 };

  private readonly server: Server;
  private readonly sockets: Socket[] = [];
  private cut?: Cut;

  private constructor(private readonly target: Place) {
    const options = { allowHalfOpen: true, noDelay: true };
    this.server = createServer(options, (caller) => {
      const server = connect({ ...target, ...options });
      this.sockets.push(caller, server);
      this.pass('caller', caller, server);
      this.pass('server', server, caller);
    });
  }

  /** Starts a relay beside a listener, on the same host or in the same folder. */
  static async start({ place, withPlace }: LocalAddress): Promise<Relay> {
    const relay = new Relay(place);
    const own = 'path' in place ? { path: pathBeside(place.path) } : { ...place, port: 0 };
    await once(relay.server.listen(own), 'listening');
    const { port } = relay.server.address() as AddressInfo;
    relay.address = withPlace('path' in own ? own : { ...own, port });
    return relay;
  }

  /** Plans a cut. Its bytes are counted from now. */
  planCut(cut: Cut): void {
    this.cut = { ...cut, afterBytes: this.passedBytes[cut.from] + cut.afterBytes };
  }

  /** Breaks every connection, and takes no more. */
  close(isReset = false): void {
    this.server.close();
    for (const socket of this.sockets.splice(0)) {
      const canReset = 'port' in this.target && socket.readyState === 'open';
      if (isReset && canReset) socket.resetAndDestroy();
      else socket.destroy();
    }
  }

  private pass(side: Side, from: Socket, to: Socket): void {
    let held = Buffer.alloc(0);
    let [pieces, work] = [0, Promise.resolve()];

    const writeHeld = async (): Promise<void> => {
      while (held.length > 0 && !to.destroyed) {
        const { pieceSizes = [Infinity], delayMs } = this.shape;
        if (delayMs) await sleep(delayMs);
        const cut = this.cut?.from === side ? this.cut : undefined;
        const untilCut = (cut?.afterBytes ?? Infinity) - this.passedBytes[side];
        const size = Math.min(held.length, untilCut, pieceSizes[pieces++ % pieceSizes.length]!);
        const piece = held.subarray(0, size);
        held = held.subarray(size);
        this.passedBytes[side] += size;
        await new Promise((resolve) => to.write(piece, resolve));
        // The reader is in this process, so it has read the piece after a whole turn of the event loop.
        await nextTurn();
        await nextTurn();
        if (size === untilCut) this.close(cut?.isReset);
      }
    };
    const afterHeld = (step: () => unknown): void =>
      void (work = work.then(async () => void (await step())));
    from.on('data', (chunk: Buffer) => {
      held = Buffer.concat([held, chunk]);
      afterHeld(writeHeld);
    });
    from.on('end', () => afterHeld(() => to.end()));
    from.on('error', () => afterHeld(() => to.destroy()));
  }
}

function pathBeside(path: string): string {
  const name = `${randomBytes(4).toString('hex')}.sock`;
  return path.startsWith('\0') ? `\0${name}` : join(dirname(path), name);
}
