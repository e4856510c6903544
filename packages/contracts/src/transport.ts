/** Where a listener can be reached. Only the transport that made an address looks inside it. */
export type Address = string;

/** The largest frame that a transport carries: 16 MiB. */
export const MAX_FRAME_BYTES = 16 * 1024 * 1024;

/**
 * Carries ordered frames of bytes between two ends. Every call and every block in a cluster travels
 * through one.
 *
 * ```text
 * client                               server
 * connect(address) ------------------> listen(accept) calls accept(connection)
 * connection.send(frame) ------------> connection.receive()
 * connection.receive() <-------------- connection.send(frame)
 * ```
 *
 * @example
 * ```ts
 * const listener = await transport.listen((connection) => void connection.send(Uint8Array.of(7)));
 * const connection = await transport.connect(listener.address);
 * await connection.receive(); // Uint8Array [7]
 * ```
 * @see [The clauses, from NET-1](manual:spec/transport#net-1)
 * @see [Writing an adapter](manual:adapters)
 */
export interface Transport {
  /**
   * How far its addresses reach. With `network`, a second transport from the same factory, even in
   * another process, can connect to this one's listeners; so tasks can run in child processes.
   */
  readonly reach: 'process' | 'network';
  /**
   * Starts to take connections, and hands each to `accept`, even before it has carried a frame.
   * @param address - Where to listen: the address of an earlier listener, or one that the user
   *   configured. When it is left out, the transport picks a free one.
   * @throws `ADDRESS_IN_USE`
   */
  listen(accept: (connection: Connection) => void, address?: Address): Promise<Listener>;
  /**
   * Opens a connection to a listener.
   * @throws `CONNECTION_REFUSED` when nobody listens there. If the listener goes away meanwhile, the
   *   code may also be `CONNECTION_LOST` or `IO_ERROR`, or the connection may open and then end.
   */
  connect(address: Address): Promise<Connection>;
}

/** A place where a {@link Transport} takes connections. */
export interface Listener {
  /** What others pass to {@link Transport.connect}. */
  readonly address: Address;
  /**
   * Stops listening, frees the address, and closes the connections it accepted as their own `close`
   * does. It need not wait for their other ends, and resolves within 15 s whatever those do. Safe
   * to repeat.
   */
  close(): Promise<void>;
}

/**
 * One end of a connection. Each frame arrives whole, once and in order, or the connection ends: the
 * frames received are always a prefix of those sent.
 *
 * A frame is never changed once it is sent, by the sender, the transport or the receiver. So nobody
 * needs to copy it, and one frame may be sent on many connections.
 */
export interface Connection {
  /**
   * Sends a frame, which may be empty. Frames leave in the order of the calls, awaited or not.
   * Resolves when there is room for more, so a sender that awaits it waits for a slow reader, well
   * before 64 MiB are unread. That holds up neither the other direction nor other connections, and
   * the wait ends when either end closes.
   * @throws `FRAME_TOO_LARGE` past {@link MAX_FRAME_BYTES}; the connection stays usable.
   * @throws `CONNECTION_LOST` once this end is closed, or learns that the other is.
   */
  send(frame: Uint8Array): Promise<void>;
  /**
   * The next frame, or `undefined` once the connection has ended, for whatever reason. It never
   * rejects. The caller awaits one `receive` before it starts the next.
   * @param maxBytes - The most that the caller will accept, given while the other end is not yet
   *   authenticated. A transport may ignore it, or end the connection rather than hold a larger frame.
   */
  receive(maxBytes?: number): Promise<Uint8Array | undefined>;
  /**
   * Ends the connection in both directions, and returns without waiting for the other end. Frames
   * whose `send` has resolved can still be read there for at least 3 s, after which a transport may
   * give up on them. Frames that this end has not read may be dropped. Safe to repeat.
   */
  close(): void;
}

/** The hosts of a daemon that is configured to serve other machines. */
export interface TransportOptions {
  /** The interface to listen on, as an IP address or a host name. Without it, loopback. */
  readonly bindHost?: string;
  /** The host to put in a listener's address, for others to connect to. It is never bound. */
  readonly advertisedHost?: string;
}

/** What a transport's module exports by default. */
export type TransportFactory = (options?: TransportOptions) => Transport | Promise<Transport>;
