import { sessionIdOf, sessionKey, type Session } from '../keys.js';
import { RequestError, request } from '../updates.js';
import { onStoredElsewhere, store, stored, type SignedIn } from './session-storage.js';

const SIGN_OUT_FAILED =
  'This browser has forgotten its key, but the cluster did not answer. The key expires when the daemon stops, or within a day.';

/** Who is signed in, or why signing in failed. */
export interface SessionState {
  /** Absent while signed out. */
  readonly session?: SignedIn;
  /** Whether the answer to signing in or out is still to come. */
  readonly isPending?: boolean;
  /** Why the last sign-in or sign-out failed, or why the session ended. */
  readonly problem?: string;
}

/** Signs in and out, and keeps this tab's session the same as that of every other tab. */
export class SessionManager {
  private state: SessionState = {};
  /** The secret of the latest session. It is kept nowhere else in the browser. */
  private withSecret?: Session;

  constructor(private readonly onChange: (state: SessionState) => void) {}

  /** Signs in with the token in the address, or else with the key that an earlier visit left. */
  start(): void {
    if (!this.takeLink()) this.adoptStored();
    // A link that is pasted into an open tab changes only what follows the #.
    addEventListener('hashchange', () => this.takeLink());
    onStoredElsewhere(() => this.adoptStored());
  }

  /** Takes a token, or a whole link. Whoever was signed in is signed out, even if it is refused. */
  async signIn(text: string): Promise<void> {
    // Anything that cannot be in a token cannot be in a header either.
    const token = text.replace(/^.*#token=/s, '').replace(/[^\w-]/g, '');
    const ending = this.endSession();
    const pending = this.show({ isPending: true });
    await ending;
    try {
      const session = await ask<Session>('sign-in', token);
      if (this.state === pending) this.keep(session);
    } catch (error) {
      const problem =
        error instanceof RequestError ? error.message : 'The cluster does not answer.';
      if (this.state === pending) this.show({ problem });
    }
  }

  /** Ends the session at the daemon, and in every tab. */
  async signOut(): Promise<void> {
    const ending = this.endSession();
    const pending = this.show({ isPending: true });
    forgetRoute();
    const isEnded = await ending;
    if (this.state === pending) this.show({ problem: isEnded ? undefined : SIGN_OUT_FAILED });
  }

  /**
   * Call this when the daemon refuses `key`. It gets a new key if the daemon has restarted, or else
   * shows the sign-in page. It changes nothing if the daemon does not answer.
   */
  async renew(key: string): Promise<void> {
    const isCurrent = (): boolean => this.state.session?.key === key;
    try {
      const session = await ask<Session>('session', await this.latestKey(key));
      if (isCurrent()) this.keep(session);
    } catch (error) {
      if (!isUnauthenticated(error) || !isCurrent()) return;
      if (stored()?.key === key) store(undefined);
      forgetRoute();
      this.show({ problem: error.message });
    }
  }

  private takeLink(): boolean {
    const token = new URLSearchParams(location.hash.slice(1)).get('token');
    if (token === null) return false;
    // So that neither the address bar nor Back holds the token.
    forgetRoute();
    void this.signIn(token);
    return true;
  }

  private adoptStored(): void {
    const session = stored();
    const before = this.state.session;
    if (before && sessionIdOf(before.key) !== sessionIdOf(session?.key ?? '')) {
      this.withSecret = undefined;
      forgetRoute();
    }
    // A sign-out in another tab must not cancel a sign-in in this one, or hide its error.
    if (session || !(this.state.isPending || this.state.problem)) this.show({ session });
    if (session) void this.learnSecret(session.key);
  }

  private async learnSecret(key: string): Promise<void> {
    const session = await ask<Session>('session', key).catch(() => undefined);
    if (session && this.state.session?.key === key) this.withSecret = session;
  }

  /**
   * The key that replaces `key` after a restart of the daemon, if this tab has the secret for it.
   */
  private async latestKey(key: string, withSecret = this.withSecret): Promise<string> {
    const id = sessionIdOf(key);
    if (!withSecret || sessionIdOf(withSecret.key) !== id) return key;
    const { incarnation } = await ask<{ incarnation: string }>('incarnation', '');
    return sessionKey(id, withSecret.secret, incarnation);
  }

  /** Forgets the session at once, and resolves to whether the daemon has too. */
  private async endSession(): Promise<boolean> {
    const { withSecret } = this;
    const key = (stored() ?? this.state.session)?.key;
    this.withSecret = undefined;
    store(undefined);
    try {
      if (key)
        await request('/pages/sign-out', await this.latestKey(key, withSecret), { method: 'POST' });
      return true;
    } catch (error) {
      return isUnauthenticated(error);
    }
  }

  private keep(session: Session): void {
    this.withSecret = session;
    store(session);
    this.show({ session });
  }

  private show(state: SessionState): SessionState {
    this.onChange((this.state = state));
    return state;
  }
}

async function ask<Answer>(name: string, key: string): Promise<Answer> {
  return (await (await request(`/pages/${name}`, key)).json()) as Answer;
}

function isUnauthenticated(error: unknown): error is RequestError {
  return error instanceof RequestError && error.code === 'UNAUTHENTICATED';
}

/** The address and the title may name a private file. */
function forgetRoute(): void {
  history.replaceState(null, '', '/');
  document.title = 'Howdah';
}
