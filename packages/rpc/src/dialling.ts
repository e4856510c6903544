import { HowdahError, type Address, type Environment } from '@howdah/contracts';
import type { Credentials } from './credentials.js';
import { introduce } from './handshake.js';
import { Session } from './session.js';

/**
 * Where a server is, or how to look that up: a daemon may come back at another address. A client
 * keeps a connection for each function, so make the function once.
 */
export type Target = Address | (() => Promise<Address>);

/** What it takes to reach a server. */
export type CallerEnvironment = Pick<Environment, 'transport' | 'clock' | 'random'>;

/** A connection to one target, perhaps still in the making. */
export class Dialling {
  private readonly aborter = new AbortController();
  private session?: Session;
  private callers = 0;
  private isRetired = false;

  /** The session, once both ends have proved themselves. */
  readonly ready: Promise<Session>;

  constructor(
    environment: CallerEnvironment,
    target: Target,
    credentials: Credentials,
    onHangUp: () => void,
  ) {
    this.ready = new Promise((resolve, reject) => {
      this.aborter.signal.addEventListener('abort', () => {
        reject(new HowdahError('CONNECTION_LOST', 'Gave up on a connection that never opened.'));
        this.session?.close();
        onHangUp();
      });
      this.connect(environment, target, credentials).then(resolve, reject);
    });
    // A failed dial is forgotten before any caller hears of it, so that a retry dials again.
    void this.ready.then((session) => session.run().then(this.hangUp), this.hangUp);
  }

  /** Whether a new call should use it. */
  get isUsable(): boolean {
    return !this.isRetired && this.session?.isOpen !== false;
  }

  /** See {@link Session.messagesHeard}. */
  get messagesHeard(): number {
    return this.session?.messagesHeard ?? 0;
  }

  /** Keeps it open for a caller even if it retires, until the returned function is called. */
  hold(): () => void {
    this.callers++;
    return () => {
      this.callers--;
      this.hangUpIfDone();
    };
  }

  /**
   * Takes no new calls, and hangs up after the last. A host that vanishes closes nothing: silence is
   * the only sign, and a new dial the only cure. But a server that is merely slow is silent too, so
   * the calls under way are left to their own deadlines.
   */
  readonly retire = (): void => {
    this.isRetired = true;
    this.hangUpIfDone();
  };

  /** Ends the connection, and fails whatever is under way. */
  readonly hangUp = (): void => this.aborter.abort();

  private readonly hangUpIfDone = (): void => {
    if (this.isRetired && this.callers === 0 && !this.session?.load) this.hangUp();
  };

  private async connect(
    { transport, clock, random }: CallerEnvironment,
    target: Target,
    credentials: Credentials,
  ): Promise<Session> {
    const address = typeof target === 'string' ? target : await target();
    const connection = await transport.connect(address);
    const watcher = { onSilence: this.retire, onIdle: this.hangUpIfDone };
    const session = (this.session = new Session(connection, clock, address, watcher));
    if (this.aborter.signal.aborted) session.close();
    await introduce(connection, address, credentials, random);
    return session;
  }
}
