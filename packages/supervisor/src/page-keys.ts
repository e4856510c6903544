import { createHmac } from 'node:crypto';
import { HowdahError } from '@howdah/contracts';
import type { ClusterSecret } from '@howdah/rpc';
import { issueToken, verifyToken, type TokenClaims } from '@howdah/webhdfs';
import type { Master } from './folder/masters.js';

const SESSION_MS = 24 * 3_600_000;
/** Long enough to allow for a difference between two machines' clocks. */
const RELAY_MS = 5 * 60_000;

/**
 * The tokens of a cluster's pages. A link may be remembered by a browser, so each kind is signed with
 * another key than WebHDFS's tokens. None of them can change a file or run a job.
 */
export class PageKeys {
  constructor(private readonly secret: ClusterSecret) {}

  /** A link to the pages at `origin`. A browser never sends what follows the `#`. */
  link(origin: string, claims: TokenClaims): string {
    return `${origin}/#token=${issueToken(this.secretFor('link'), claims)}`;
  }

  /**
   * The session that a link's token starts, which lasts a day. A WebHDFS token is accepted too, and
   * its session ends when it expires.
   * @throws `UNAUTHENTICATED`
   */
  sessionFor(token: string): TokenClaims {
    const linked = claimsOf(this.secretFor('link'), token);
    const proved = linked ?? claimsOf(this.secret, token);
    if (!proved) throw refusal("The link has expired, is incomplete, or is another cluster's.");
    const expiresMs = Math.min(Date.now() + SESSION_MS, linked ? Infinity : proved.expiresMs);
    return { user: proved.user, expiresMs };
  }

  /** The secret from which a session's keys are made. */
  sessionSecret(id: string): string {
    return Buffer.from(this.secretFor(`session:${id}`).key).toString('base64url');
  }

  /**
   * The token with which one master gets the page updates of the other, `master`, for `user`. It
   * allows nothing else.
   */
  relayToken(master: Master, user: string): string {
    return issueToken(this.secretFor(`news:${master}`), { user, expiresMs: Date.now() + RELAY_MS });
  }

  /**
   * The user whose updates a {@link relayToken} asks `master` for.
   * @throws `UNAUTHENTICATED`
   */
  verifyRelayToken(master: Master, token: string): string {
    const claims = claimsOf(this.secretFor(`news:${master}`), token);
    if (claims) return claims.user;
    throw new HowdahError('UNAUTHENTICATED', 'Only the other master may ask for this.');
  }

  private secretFor(purpose: string): ClusterSecret {
    const { owner, key } = this.secret;
    return { owner, key: createHmac('sha256', key).update(`pages:${purpose}`).digest() };
  }
}

/** The error for a visitor who needs a new link. */
export function refusal(problem: string): HowdahError {
  return new HowdahError(
    'UNAUTHENTICATED',
    `${problem} "howdah cluster status" prints a new link.`,
  );
}

function claimsOf(secret: ClusterSecret, token: string): TokenClaims | undefined {
  try {
    return verifyToken(secret, token);
  } catch {
    return undefined;
  }
}
