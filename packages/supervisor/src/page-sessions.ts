import { randomBytes, timingSafeEqual } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { sessionIdOf, sessionKey, type Session, type Sessions } from '@howdah/web-ui';
import type { TokenClaims } from '@howdah/webhdfs';
import * as z from 'zod/mini';
import { JsonFile } from './folder/json-file.js';
import { refusal, type PageKeys } from './page-keys.js';

/** Past this limit, the user's oldest session ends. A whole class may share one link. */
const MAX_SESSIONS_PER_USER = 1000;

const schema = z.object({
  /** The `host:port` at which they were started. */
  address: z.string(),
  sessions: z.array(z.object({ id: z.string(), user: z.string(), expiresMs: z.number() })),
});

/**
 * The sessions of one master's pages. They are kept in a file, so that open pages keep working
 * after a restart.
 */
export class PageSessions implements Sessions {
  readonly incarnation: string = randomName();
  /** By id, oldest first. */
  private readonly sessions = new Map<string, TokenClaims>();
  private saved: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly keys: PageKeys,
    private readonly file: JsonFile<z.infer<typeof schema>>,
    private readonly address: string,
  ) {}

  /** The sessions in the file at `path`, for a web server at `address`. A damaged file holds none. */
  static async open(keys: PageKeys, path: string, address: string): Promise<PageSessions> {
    const opened = new PageSessions(keys, new JsonFile(path, 'howdah-sessions', schema), address);
    const stored = await opened.file.read().catch(() => undefined);
    // Whoever holds the old address could get a page to work out the key for this process.
    if (stored?.address === address)
      for (const { id, ...claims } of stored.sessions) opened.sessions.set(id, claims);
    return opened;
  }

  async signIn(token: string): Promise<Session> {
    const claims = this.keys.sessionFor(token);
    for (const [id, { expiresMs }] of this.sessions)
      if (expiresMs <= Date.now()) this.sessions.delete(id);
    const own = [...this.sessions].filter(([, { user }]) => user === claims.user);
    const [oldest] = own.map(([id]) => id);
    if (oldest && own.length >= MAX_SESSIONS_PER_USER) this.sessions.delete(oldest);
    const id = randomName();
    this.sessions.set(id, claims);
    await this.save();
    return this.describe(id, claims.user);
  }

  verify(key: string): Session {
    const id = sessionIdOf(key);
    const claims = this.sessions.get(id);
    const session = claims && Date.now() < claims.expiresMs && this.describe(id, claims.user);
    if (session && isSame(session.key, key)) return session;
    throw refusal('You are not signed in to this cluster, or no longer.');
  }

  async signOut(key: string): Promise<void> {
    this.verify(key);
    this.sessions.delete(sessionIdOf(key));
    await this.save();
  }

  private describe(id: string, user: string): Session {
    const secret = this.keys.sessionSecret(id);
    return { user, secret, key: sessionKey(id, secret, this.incarnation) };
  }

  /**
   * On a full disk the pages still open. The file is removed, so that it cannot restore a session
   * that has ended.
   */
  private save(): Promise<void> {
    const write = (): Promise<void> => {
      const sessions = [...this.sessions].map(([id, claims]) => ({ id, ...claims }));
      return this.file
        .write({ address: this.address, sessions })
        .catch(() => rm(this.file.path, { force: true }));
    };
    return (this.saved = this.saved.then(write, write));
  }
}

function randomName(): string {
  return randomBytes(16).toString('base64url');
}

function isSame(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}
