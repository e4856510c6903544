import { hostname } from 'node:os';
import { HowdahError, messageOf, required, type TaskSpec } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { Channel, RpcClient } from '@howdah/rpc';
import {
  AttemptProtocol,
  type AttemptResult,
  type AttemptUpdate,
  type TrackerRequest,
} from '../protocols.js';

/** What may wait while the command is behind. More is dropped: a log must not delay its task. */
const MAX_OUTPUT_LENGTH = 1024 * 1024;
const MAX_SKIPPED_LINES = 100;

/** An attempt's stream to the command. Changes that happen during one send are joined into the next update. */
export class AttemptChannel {
  /** Settles when the command closes the stream: after the attempt's result, or to stop the attempt. */
  readonly closed: Promise<unknown>;

  private readonly changed = new Signal();
  private pending?: AttemptUpdate;

  private constructor(
    /** What the attempt is to do. */
    readonly task: TaskSpec,
    private readonly channel: Channel<TaskSpec, AttemptUpdate>,
  ) {
    this.closed = channel.receive();
    this.sendAll().catch((error: unknown) => channel.cancel(error));
  }

  /** Asks the command for an attempt of the task that Spark has started. */
  static async open(
    rpc: RpcClient,
    { type, partition, ticket }: TrackerRequest,
  ): Promise<AttemptChannel> {
    const host = hostname();
    const command = rpc.stub(AttemptProtocol, ticket.address);
    const channel = await command.attempt({ type, partition, host }).catch((cause: unknown) => {
      const problem = `The executor on ${host} cannot reach the howdah command at ${ticket.address}.`;
      const remedy = 'Set spark.driver.host, or open a port and set howdah.spark.port.';
      throw new HowdahError('CONNECTION_REFUSED', `${problem} ${remedy}\n${messageOf(cause)}`);
    });
    return new AttemptChannel(required(await channel.receive(), 'the task of an attempt'), channel);
  }

  /** Reports progress, from 0 to 1. */
  advance(progress: number): void {
    this.next().progress = progress;
  }

  /** Passes on what it prints. */
  print(text: string): void {
    const update = this.next();
    update.output += text.slice(0, MAX_OUTPUT_LENGTH - update.output.length);
  }

  /** Reports a line that was too long to read. */
  skip(path: string, offset: number): void {
    const { skippedLines } = this.next();
    if (skippedLines.length < MAX_SKIPPED_LINES) skippedLines.push({ path, offset });
  }

  /** Reports the result, and resolves once the command knows. */
  async end(ending: AttemptResult): Promise<void> {
    this.next().end = ending;
    await this.closed;
  }

  private next(): AttemptUpdate {
    this.changed.notify();
    return (this.pending ??= { output: '', skippedLines: [] });
  }

  private async sendAll(): Promise<void> {
    for (let update: AttemptUpdate | undefined; !update?.end;) {
      await this.changed.until(() => this.pending !== undefined);
      update = this.pending!;
      this.pending = undefined;
      await this.channel.send(update);
    }
  }
}
