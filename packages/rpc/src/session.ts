import { HowdahError, type Clock, type Connection } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import { Exchange, type Link } from './channel.js';
import { receiveMessage, toFrames, type Message } from './wire.js';

/** A server stops reading while this many of its frames wait for a caller that does not read. */
const MAX_UNSENT_FRAMES = 1024;

/** What a client needs to know, to decide when to close the connection. */
export interface SessionObserver {
  /** A deadline has passed with no message at all from the other end. */
  onSilence(): void;
  /** The last call or stream in progress is over. */
  onIdle(): void;
}

/** Starts serving a method that the other end has asked for. */
export type Dispatch = (method: string, args: unknown, exchange: Exchange) => void;

/** An authenticated connection, shared by many calls and streams at once. */
export class Session implements Link {
  private readonly exchanges = new Map<number, Exchange>();
  private readonly drained = new Signal();
  private unsentFrames = 0;
  private nextId = 0;
  private isClosed = false;
  private failure?: HowdahError;

  /** If this count does not grow, the other end may be gone. */
  messagesReceived = 0;

  constructor(
    private readonly connection: Connection,
    readonly clock: Clock,
    readonly peer: string,
    private readonly observer?: SessionObserver,
  ) {}

  /** Whether it can still carry a call. */
  get isOpen(): boolean {
    return !this.isClosed;
  }

  /** How many calls and streams are in progress. */
  get load(): number {
    return this.exchanges.size;
  }

  /** Routes messages until the connection ends. Only a server passes `dispatch`. Never rejects. */
  async run(dispatch?: Dispatch): Promise<void> {
    try {
      for (let message; (message = await receiveMessage(this.connection)) && this.isOpen;) {
        this.messagesReceived++;
        // The other end may not know yet that an exchange is over. Its messages are dropped.
        if (message.kind !== 'open') this.exchanges.get(message.id)?.handle(message);
        else if (!dispatch || this.exchanges.has(message.id)) throw new Error('Unexpected call.');
        else dispatch(message.method, message.body, this.track(message.id, 'server'));
        // Only one end may wait like this, or each could wait for the other.
        if (dispatch && !this.hasRoom()) await this.drained.until(this.hasRoom);
      }
      this.close();
    } catch (cause) {
      this.close(new HowdahError('PROTOCOL_ERROR', `${this.peer} sent a bad message.`, { cause }));
    }
  }

  /** Starts a call or a stream. */
  open(method: string, args: unknown): Exchange {
    if (this.isClosed) throw this.closeError();
    const id = this.nextId++;
    this.send({ kind: 'open', id, method, body: args });
    return this.track(id, 'caller');
  }

  send(message: Message): void {
    // All frames are queued in one turn, so those of two messages never mix. If the connection is
    // lost, `run` finds out, after it has read the replies that were already on their way.
    for (const frame of toFrames(message)) {
      this.unsentFrames++;
      this.connection.send(frame).then(this.onSent, this.onSent);
    }
  }

  noteSilence(): void {
    this.observer?.onSilence();
  }

  forget(id: number): void {
    this.exchanges.delete(id);
    if (this.load === 0) this.observer?.onIdle();
  }

  /** Closes the connection, and fails the calls and streams in progress. */
  close(failure?: HowdahError): void {
    if (!this.isClosed) this.failure = failure;
    this.isClosed = true;
    this.connection.close();
    for (const exchange of this.exchanges.values()) exchange.finish(this.closeError());
  }

  /** Made on demand, since most connections close with no call to fail. */
  private closeError(): HowdahError {
    this.failure ??= new HowdahError('CONNECTION_LOST', `Lost the connection to ${this.peer}.`);
    return this.failure;
  }

  private readonly hasRoom = (): boolean => this.unsentFrames < MAX_UNSENT_FRAMES;

  private readonly onSent = (): void => {
    this.unsentFrames--;
    if (this.hasRoom()) this.drained.notify();
  };

  private track(id: number, side: 'caller' | 'server'): Exchange {
    const exchange = new Exchange(this, id, side);
    this.exchanges.set(id, exchange);
    return exchange;
  }
}
