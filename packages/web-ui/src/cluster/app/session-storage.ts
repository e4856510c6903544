/* The key that all of a browser's tabs share. */
import type { Session } from '../keys.js';

/** Local storage belongs to one origin, port included. A cookie would go to every port. */
const STORED_AS = 'howdah-session-1';

/** A session without its secret, which any page that is later served at this port could read. */
export type SignedIn = Pick<Session, 'user' | 'key'>;

/** The session in local storage, if there is a valid one. */
export function stored(): SignedIn | undefined {
  try {
    const { user, key } = JSON.parse(localStorage.getItem(STORED_AS)!) as Partial<SignedIn>;
    return typeof user === 'string' && typeof key === 'string' ? { user, key } : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces the stored session. `undefined` removes it. */
export function store(session: SignedIn | undefined): void {
  try {
    if (session) localStorage.setItem(STORED_AS, JSON.stringify(session, ['user', 'key']));
    else localStorage.removeItem(STORED_AS);
  } catch {
    // Where a browser forbids storage, the session lasts as long as the page.
  }
}

/** Calls `listener` when another tab may have changed the stored session. */
export function onStoredElsewhere(listener: () => void): void {
  addEventListener('storage', ({ key }) => (key === STORED_AS || key === null) && listener());
  // A page that Back restores from the browser's memory has missed the events meanwhile.
  addEventListener('pageshow', ({ persisted }) => persisted && listener());
}
