import { useEffect, useState } from 'preact/hooks';
import { Refusal, request } from '../news.js';

/** Local storage belongs to one origin, port included. A cookie would go to every port. */
const STORED_AS = 'howdah-session-1';

/** Who is signed in. */
export interface Session {
  /** Their name. */
  readonly user: string;
  /** What each request proves that with. */
  readonly key: string;
}

/** The session, if there is one, and the ways in and out. */
export interface SessionControl {
  /** Absent while nobody is signed in. */
  readonly session?: Session;
  /** Whether a link's token is still being traded for a key. */
  readonly isPending: boolean;
  /** Why nobody is signed in, if somebody tried to be. */
  readonly problem?: string;
  /** Takes a token, or a whole link. */
  signIn(text: string): void;
  /** Forgets the key. */
  signOut(problem?: string): void;
}

type State = Pick<SessionControl, 'session' | 'isPending' | 'problem'>;

/** Signs in with the token in the address, or else with the key that an earlier visit left. */
export function useSession(): SessionControl {
  const [state, setState] = useState<State>({ isPending: true });

  async function signIn(text: string): Promise<void> {
    try {
      // Anything that cannot be in a token cannot be in a header either.
      const token = text.replace(/^.*#token=/s, '').replace(/[^\w-]/g, '');
      const session = (await (await request('/pages/sign-in', token)).json()) as Session;
      store(session);
      setState({ session, isPending: false });
    } catch (error) {
      const problem = error instanceof Refusal ? error.message : 'The cluster does not answer.';
      setState({ session: stored(), isPending: false, problem });
    }
  }

  useEffect(() => {
    function takeLink(): boolean {
      const token = new URLSearchParams(location.hash.slice(1)).get('token');
      if (token === null) return false;
      // In place of this entry, so that neither the address bar nor Back holds the token.
      history.replaceState(null, '', '/');
      void signIn(token);
      return true;
    }
    if (!takeLink()) setState({ session: stored(), isPending: false });
    // A link that is pasted into an open tab changes only what follows the #.
    addEventListener('hashchange', takeLink);
    return () => removeEventListener('hashchange', takeLink);
  }, []);

  function signOut(problem?: string): void {
    // Another tab may have signed in anew since.
    if (problem === undefined || stored()?.key === state.session?.key) store(undefined);
    setState({ session: stored(), isPending: false, problem });
  }
  return { ...state, signIn: (text) => void signIn(text), signOut };
}

function stored(): Session | undefined {
  try {
    return (JSON.parse(localStorage.getItem(STORED_AS)!) as Session | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function store(session: Session | undefined): void {
  try {
    if (session) localStorage.setItem(STORED_AS, JSON.stringify(session));
    else localStorage.removeItem(STORED_AS);
  } catch {
    // Where a browser forbids storage, the session lasts as long as the page.
  }
}
