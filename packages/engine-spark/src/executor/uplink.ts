import { hostname } from 'node:os';
import { HowdahError, messageOf, type TaskSpec } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { Channel, RpcClient } from '@howdah/rpc';
import { AttemptProtocol, type Ending, type News, type TrackerOrder } from '../protocols.js';

/** What may wait while the command is behind. More is dropped: a log must not hold up its task. */
const MAX_OUTPUT_LENGTH = 1024 * 1024;
const MAX_SKIPPED_LINES = 100;

/** An attempt's line to the command. News that comes while some is on its way goes out together. */
export class Uplink {
  /** Settles once the command has hung up: having heard the attempt's end, or to stop it. */
  readonly closed: Promise<unknown>;

  private readonly changed = new Signal();
  private pending?: News;

  private constructor(
    /** What the attempt is to do. */
    readonly task: TaskSpec,
    private readonly channel: Channel<TaskSpec, News>,
  ) {
    this.closed = channel.receive();
    this.sendAll().catch((error: unknown) => channel.cancel(error));
  }

  /** Asks the command for an attempt of the task that Spark has started. */
  static async open(rpc: RpcClient, { type, partition, ticket }: TrackerOrder): Promise<Uplink> {
    const host = hostname();
    const command = rpc.stub(AttemptProtocol, ticket.address);
    const channel = await command.attempt({ type, partition, host }).catch((cause: unknown) => {
      const problem = `The executor on ${host} cannot reach the howdah command at ${ticket.address}.`;
      const remedy = 'Set spark.driver.host, or open a port and set howdah.spark.port.';
      throw new HowdahError('CONNECTION_REFUSED', `${problem} ${remedy}\n${messageOf(cause)}`);
    });
    return new Uplink((await channel.receive())!, channel);
  }

  /** Tells how far the attempt is. */
  advance(progress: number): void {
    this.next().progress = progress;
  }

  /** Passes on what it prints. */
  print(text: string): void {
    const news = this.next();
    news.output += text.slice(0, MAX_OUTPUT_LENGTH - news.output.length);
  }

  /** Tells of a line that was too long to read. */
  skip(path: string, offset: number): void {
    const { skippedLines } = this.next();
    if (skippedLines.length < MAX_SKIPPED_LINES) skippedLines.push({ path, offset });
  }

  /** Tells how it ended, and resolves once the command knows. */
  async end(ending: Ending): Promise<void> {
    this.next().end = ending;
    await this.closed;
  }

  private next(): News {
    this.changed.notify();
    return (this.pending ??= { output: '', skippedLines: [] });
  }

  private async sendAll(): Promise<void> {
    for (let news: News | undefined; !news?.end;) {
      await this.changed.until(() => this.pending !== undefined);
      news = this.pending!;
      this.pending = undefined;
      await this.channel.send(news);
    }
  }
}
