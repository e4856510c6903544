import { createHmac } from 'node:crypto';
import { HowdahError } from '@howdah/contracts';
import type { ClusterSecret } from '@howdah/rpc';
import { issueToken, verifyToken, type TokenClaims } from '@howdah/webhdfs';

const SESSION_MS = 24 * 3_600_000;

/**
 * What opens a cluster's pages. A link may be remembered by a browser, and a key is kept in one, so
 * each is signed apart from WebHDFS's tokens: neither can change a file or run a job.
 */
export class PageKeys {
  private readonly forLinks: ClusterSecret;
  private readonly forKeys: ClusterSecret;

  constructor(private readonly secret: ClusterSecret) {
    const derive = (purpose: string): ClusterSecret => ({
      owner: secret.owner,
      key: createHmac('sha256', secret.key).update(`pages:${purpose}`).digest(),
    });
    [this.forLinks, this.forKeys] = [derive('link'), derive('key')];
  }

  /** A link to the pages at `origin`. A browser never sends what follows the `#`. */
  link(origin: string, claims: TokenClaims): string {
    return `${origin}/#token=${issueToken(this.forLinks, claims)}`;
  }

  /**
   * Trades a link's token for a key that lasts a day. A WebHDFS token will do too, while it lasts.
   * @throws `UNAUTHENTICATED`
   */
  signIn(token: string): TokenClaims & { key: string } {
    const linked = claimsOf(this.forLinks, token);
    const proved = linked ?? claimsOf(this.secret, token);
    if (!proved) throw refusal("The link has expired, is incomplete, or is another cluster's.");
    const expiresMs = Math.min(Date.now() + SESSION_MS, linked ? Infinity : proved.expiresMs);
    const claims = { user: proved.user, expiresMs };
    return { ...claims, key: issueToken(this.forKeys, claims) };
  }

  /**
   * Whose a key is.
   * @throws `UNAUTHENTICATED`
   */
  verify(key: string): TokenClaims {
    const claims = claimsOf(this.forKeys, key);
    if (claims) return claims;
    throw refusal('You are not signed in to this cluster, or no longer.');
  }
}

function claimsOf(secret: ClusterSecret, token: string): TokenClaims | undefined {
  try {
    return verifyToken(secret, token);
  } catch {
    return undefined;
  }
}

function refusal(problem: string): HowdahError {
  return new HowdahError(
    'UNAUTHENTICATED',
    `${problem} "howdah cluster status" prints a new link.`,
  );
}
