import { HowdahError, isHowdahError, messageOf, type Clock } from '@howdah/contracts';
import { Signal, withDeadline } from '@howdah/flow';
import type { Message } from './wire.js';

/** How many items may be sent and not yet taken. This bounds the memory of every stream. */
export const STREAM_WINDOW = 32;

/** An error may quote its input, and must still fit in a frame. */
const MAX_ERROR_CHARACTERS = 65_536;

/**
 * One end of a two-way stream with credit-based flow control. A sender starts with
 * 32 credits and spends one on each item; the receiver gives them back as it
 * takes items. So a slow reader stops its own sender, and no other stream on the connection.
 *
 * ```text
 * sender    --item--item--item-- ... (no credit left: waits)      --item-->
 * receiver  <--------------------------- credit, for 16 items taken
 * ```
 *
 * @example
 * ```ts
 * const channel = await client.stub(Counter, server.address).countTo({ last: 3 });
 * for await (const n of channel.items()) console.log(n);
 * ```
 */
export interface Channel<In, Out> {
  /**
   * Sends an item, first waiting for credit. Await each `send` before the next.
   * @throws what the stream failed with; `DEADLINE_EXCEEDED`; `CLOSED` once this end is done.
   */
  send(item: Out, timeoutMs?: number): Promise<void>;
  /**
   * The next item, or `undefined` once the other end has sent its last.
   * @throws what the stream failed with, after the items that came first; `DEADLINE_EXCEEDED`.
   */
  receive(timeoutMs?: number): Promise<In | undefined>;
  /**
   * Every item in turn, with `timeoutMs` for each. A caller that leaves the loop early cancels the
   * stream. On a server, it is still for the handler to end it or to fail it.
   */
  items(timeoutMs?: number): AsyncGenerator<In, void>;
  /** Says that this end will send no more. A server does so by returning from its handler. */
  end(): void;
  /** Fails the stream at both ends, unless it is over. A missed deadline does the same. */
  cancel(reason?: unknown): void;
}

/** What an {@link Exchange} needs of the connection that it shares with others. */
export interface Link {
  readonly clock: Clock;
  /** Who is at the other end, for messages. */
  readonly peer: string;
  /** If this count does not grow, the other end may be gone. */
  readonly messagesReceived: number;
  /** Called when a deadline passes with no message at all from the other end. */
  noteSilence(): void;
  /** Queues a message; credit is what bounds the queue. Throws if it cannot be framed. */
  send(message: Message): void;
  /** Stops routing messages to an exchange that is over. */
  forget(id: number): void;
}

/** One call or stream, at either end. A call is a stream with no items, whose end has a body. */
export class Exchange<In = unknown, Out = unknown> implements Channel<In, Out> {
  private readonly inbox: In[] = [];
  private readonly changed = new Signal();
  private credits = STREAM_WINDOW;
  private takenItems = 0;
  private peerEnd?: { readonly body?: unknown };
  private failure?: Error;
  private hasEnded = false;
  private isOver = false;
  private aborter?: AbortController;

  /** Checks each item as it arrives. */
  check: (item: unknown) => In = (item) => item as In;

  constructor(
    private readonly link: Link,
    private readonly id: number,
    private readonly side: 'caller' | 'server',
  ) {}

  /** Aborted when the exchange fails. Made on demand, since most handlers never look. */
  get signal(): AbortSignal {
    this.aborter ??= new AbortController();
    if (this.failure) this.aborter.abort(this.failure);
    return this.aborter.signal;
  }

  async send(item: Out, timeoutMs = Infinity): Promise<void> {
    if (item === undefined) {
      throw new HowdahError('INVALID_ARGUMENT', 'An item cannot be undefined: that means the end.');
    }
    const canSend = (): boolean => this.credits > 0 || this.hasEnded || this.isOver;
    while (!canSend()) await this.wait(canSend, timeoutMs);
    if (this.hasEnded || this.isOver) throw this.endError();
    this.link.send({ kind: 'item', id: this.id, body: item });
    this.credits--;
  }

  async receive(timeoutMs = Infinity): Promise<In | undefined> {
    const canReceive = (): boolean => this.inbox.length > 0 || this.peerEnd !== undefined;
    if (!canReceive()) await this.wait(canReceive, timeoutMs);
    if (this.inbox.length === 0) {
      if (this.failure || !this.peerEnd) throw this.endError();
      return undefined;
    }
    if (++this.takenItems === STREAM_WINDOW / 2 && !this.isOver) {
      this.link.send({ kind: 'credit', id: this.id, items: this.takenItems });
      this.takenItems = 0;
    }
    return this.inbox.shift();
  }

  items(timeoutMs?: number): AsyncGenerator<In, void> {
    const items = this.receiveAll(timeoutMs);
    const leave = items.return.bind(items);
    // A `finally` in the generator would run only after the next item, which may never come.
    items.return = (value) => {
      if (this.side === 'caller') this.cancel();
      return leave(value);
    };
    return items;
  }

  /** The body of the server's last message. */
  async result(): Promise<unknown> {
    await this.changed.until(() => this.isOver);
    if (this.failure) throw this.failure;
    return this.peerEnd?.body;
  }

  end(body?: unknown): void {
    if (this.hasEnded || this.isOver) return;
    this.link.send({ kind: 'end', id: this.id, body });
    this.hasEnded = true;
    if (this.side === 'server') this.finish();
  }

  cancel(reason?: unknown): void {
    if (this.isOver) return;
    if (reason === undefined) reason = new HowdahError('CANCELLED', 'The other end gave up.');
    const error = isHowdahError(reason)
      ? reason
      : new HowdahError('INTERNAL', messageOf(reason), { cause: reason });
    const message = error.message.slice(0, MAX_ERROR_CHARACTERS);
    this.link.send({ kind: 'fail', id: this.id, code: error.code, message });
    this.inbox.length = 0;
    this.finish(error);
  }

  /** Handles a message from the other end. */
  handle(message: Exclude<Message, { kind: 'open' }>): void {
    switch (message.kind) {
      case 'item':
        this.accept(message.body);
        break;
      case 'credit':
        this.credits = Math.min(STREAM_WINDOW, this.credits + message.items);
        break;
      case 'end':
        this.peerEnd = message;
        if (this.side === 'caller') this.finish();
        break;
      case 'fail':
        this.finish(new HowdahError(message.code, message.message));
    }
    this.changed.notify();
  }

  /** Ends the exchange at this end, with `failure` if it went wrong. */
  finish(failure?: Error): void {
    this.isOver = true;
    this.failure = failure;
    this.link.forget(this.id);
    if (failure) this.aborter?.abort(failure);
    this.changed.notify();
  }

  private async *receiveAll(timeoutMs?: number): AsyncGenerator<In, void> {
    for (let item; (item = await this.receive(timeoutMs)) !== undefined;) yield item;
  }

  private endError(): Error {
    return this.failure ?? new HowdahError('CLOSED', 'The stream is over.');
  }

  private accept(item: unknown): void {
    try {
      if (this.inbox.length === STREAM_WINDOW) {
        throw new HowdahError('PROTOCOL_ERROR', 'An item was sent without credit.');
      }
      this.inbox.push(this.check(item));
    } catch (error) {
      this.cancel(error);
    }
  }

  private async wait(isReady: () => boolean, timeoutMs: number): Promise<void> {
    const ready = this.changed.until(() => isReady() || this.isOver);
    const { clock, peer, messagesReceived } = this.link;
    try {
      await withDeadline(clock, timeoutMs, peer, ready);
    } catch (error) {
      this.cancel(error);
      if (this.link.messagesReceived === messagesReceived) this.link.noteSilence();
    }
  }
}
