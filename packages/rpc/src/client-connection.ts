import { HowdahError, type Address, type Environment } from '@howdah/contracts';
import type { Credentials } from './credentials.js';
import { proveToServer } from './handshake.js';
import { Session } from './session.js';

/**
 * Where a server is, or how to look that up: a daemon may come back at another address. A client
 * keeps a connection for each function, so make the function once.
 */
export type Target = Address | (() => Promise<Address>);

/** The parts of an `Environment` that an {@link RpcClient} needs. */
export type CallerEnvironment = Pick<Environment, 'transport' | 'clock' | 'random'>;

/** A connection to one target, which may still be opening. */
export class ClientConnection {
  private session?: Session;
  private callers = 0;
  private isRetired = false;
  private isClosed = false;
  /** Rejects {@link ready}. It is there only while the connection is opening. */
  private failOpening?: (error: Error) => void;

  /** The session, once the handshake is done. */
  readonly ready: Promise<Session>;

  constructor(
    environment: CallerEnvironment,
    target: Target,
    credentials: Credentials,
    private readonly onClose: () => void,
  ) {
    this.ready = new Promise((resolve, reject) => {
      this.failOpening = reject;
      this.connect(environment, target, credentials)
        .finally(() => (this.failOpening = undefined))
        .then(resolve, reject);
    });
    // A failed connection is dropped before any caller sees the error, so that a retry opens a new one.
    void this.ready.then((session) => session.run().then(this.close), this.close);
  }

  /** Whether a new call should use it. */
  get isUsable(): boolean {
    return !this.isRetired && this.session?.isOpen !== false;
  }

  /** See {@link Session.messagesReceived}. */
  get messagesReceived(): number {
    return this.session?.messagesReceived ?? 0;
  }

  /** Keeps it open for a caller even if it retires, until the returned function is called. */
  hold(): () => void {
    this.callers++;
    return () => {
      this.callers--;
      this.closeIfDone();
    };
  }

  /**
   * Takes no new calls, and closes after the last one. A host that loses power does not close its
   * connections, so after a silence new calls need a new connection. But a slow server is silent
   * too, so the calls in progress keep their own deadlines.
   */
  readonly retire = (): void => {
    this.isRetired = true;
    this.closeIfDone();
  };

  /** Ends the connection, and fails the calls in progress. */
  readonly close = (): void => {
    if (this.isClosed) return;
    this.isClosed = true;
    this.failOpening?.(
      new HowdahError('CONNECTION_LOST', 'The connection was closed before it opened.'),
    );
    this.session?.close();
    this.onClose();
  };

  private readonly closeIfDone = (): void => {
    if (this.isRetired && this.callers === 0 && !this.session?.load) this.close();
  };

  private async connect(
    { transport, clock, random }: CallerEnvironment,
    target: Target,
    credentials: Credentials,
  ): Promise<Session> {
    const address = typeof target === 'string' ? target : await target();
    const connection = await transport.connect(address);
    const observer = { onSilence: this.retire, onIdle: this.closeIfDone };
    const session = (this.session = new Session(connection, clock, address, observer));
    if (this.isClosed) session.close();
    await proveToServer(connection, address, credentials, random);
    return session;
  }
}
