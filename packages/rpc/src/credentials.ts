import type { Random } from '@howdah/contracts';
import { hmacSha256 } from '#hmac';

/** Made when a cluster is formatted, and held by its daemons. It never crosses the network. */
export interface ClusterSecret {
  /** The user who runs the daemons, and so may do anything. */
  readonly owner: string;
  /** 32 random bytes. */
  readonly key: Uint8Array;
}

/** What one user authenticates with. The key is valid for that name only, and does not reveal the secret. */
export interface Credentials {
  /** The name that the key proves. */
  readonly user: string;
  /** Derived from the cluster's secret and the name. */
  readonly key: Uint8Array;
}

/** A new secret, for a cluster that `owner` runs. */
export function createSecret(owner: string, random: Random): ClusterSecret {
  return { owner, key: random.bytes(32) };
}

/** The credentials of `user`, by default the cluster's owner. */
export function credentialsFor(secret: ClusterSecret, user: string = secret.owner): Credentials {
  return { user, key: sign(secret, `user:${user}`) };
}

/** Bytes that only a holder of the secret can compute from `text`. */
export function sign(secret: ClusterSecret, text: string): Uint8Array {
  return hmacSha256(secret.key, new TextEncoder().encode(text));
}
