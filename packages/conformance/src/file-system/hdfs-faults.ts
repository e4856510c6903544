/* How the HDFS fixture causes its faults. */
import {
  HowdahError,
  type Address,
  type Clock,
  type Connection,
  type Environment,
  type Storage,
} from '@howdah/contracts';

/** The environment of a client that can lose its DataNodes, or be suspended. */
export class FaultyClientEnvironment {
  /** For `connectHdfs`. */
  readonly environment: Environment;
  private readonly toDataNodes = new Set<Connection>();
  private isDisconnected = false;
  private suspendedMs = 0;

  constructor(
    private readonly inner: Environment,
    private readonly nameNode: Address,
  ) {
    const { clock, transport } = inner;
    this.environment = {
      ...inner,
      clock: {
        now: () => clock.now() + this.suspendedMs,
        schedule: clock.schedule.bind(clock),
      } as Clock,
      transport: {
        reach: transport.reach,
        listen: (accept, address) => transport.listen(accept, address),
        connect: (address) => this.connect(address),
      },
    };
  }

  /** Ends the connections to DataNodes, and refuses new ones until the result is called. */
  disconnect(): () => void {
    this.isDisconnected = true;
    for (const connection of this.toDataNodes) connection.close();
    this.toDataNodes.clear();
    return () => void (this.isDisconnected = false);
  }

  /** Moves the clock on. No timer fires earlier for that. */
  suspend(durationMs: number): void {
    this.suspendedMs += durationMs;
  }

  private async connect(address: Address): Promise<Connection> {
    if (address === this.nameNode) return this.inner.transport.connect(address);
    if (this.isDisconnected)
      throw new HowdahError('CONNECTION_REFUSED', `${address} is out of reach.`);
    const connection = await this.inner.transport.connect(address);
    this.toDataNodes.add(connection);
    return connection;
  }
}

/** Changes the last byte of each replica on a DataNode's disk, and leaves the checksums as they are. */
export async function damageReplicas(disk: Storage): Promise<void> {
  for (const name of await disk.list()) {
    if (!/^blk_-?\d+$/.test(name)) continue;
    const lastOffset = (await disk.size(name)) - 1;
    const last = await disk.read(name, lastOffset, 1);
    await disk.truncate(name, lastOffset);
    const writer = await disk.append(name);
    await writer.append(last.map((byte) => ~byte));
    await writer.close();
  }
}
