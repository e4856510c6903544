import { createHmac } from 'node:crypto';

/** The HMAC-SHA-256 of `message`. */
export function hmacSha256(key: Uint8Array, message: Uint8Array): Uint8Array {
  return new Uint8Array(createHmac('sha256', key).update(message).digest());
}
