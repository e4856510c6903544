/*
 * How a page authenticates; both the page and the server use this file. A program that takes a
 * stopped daemon's port receives whatever an open page sends there. So a page sends only a key that
 * is valid for one process of the daemon, and computes the key for the next process from a secret
 * that it never sends or stores.
 */
import { sign } from '@howdah/rpc';

/** One browser's session at one master, from signing in until it expires or signs out. */
export interface Session {
  readonly user: string;
  /** Sent with each request, as a bearer token. */
  readonly key: string;
  /** What {@link sessionKey} computes each key from. */
  readonly secret: string;
}

/** The key of the session `id` for the daemon process whose random id is `incarnation`. */
export function sessionKey(id: string, secret: string, incarnation: string): string {
  const proof = sign({ owner: id, key: new TextEncoder().encode(secret) }, incarnation);
  return `${id}.${Array.from(proof, (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** The id of the session that a key is for. */
export function sessionIdOf(key: string): string {
  return key.split('.')[0]!;
}
