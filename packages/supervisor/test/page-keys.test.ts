import { issueToken, verifyToken } from '@howdah/webhdfs';
import { expect, test } from 'vitest';
import { PageKeys } from '../src/page-keys.js';

const HOUR_MS = 3_600_000;
const secret = { owner: 'root', key: new Uint8Array(32).fill(1) };
const keys = new PageKeys(secret);
const claims = { user: 'ann', expiresMs: Date.now() + HOUR_MS };
const tokenOf = (link) => link.split('#token=')[1];
const linked = tokenOf(keys.link('http://127.0.0.1:1', claims));

test("a link's token is traded for a key, and neither is of use to WebHDFS", () => {
  const { key } = keys.signIn(linked);
  expect(keys.verify(key).user).toBe('ann');
  expect(keys.verify(key).expiresMs).toBeGreaterThan(claims.expiresMs + 22 * HOUR_MS);
  for (const token of [linked, key]) expect(() => verifyToken(secret, token)).toThrow('damaged');
  expect(() => keys.verify(linked)).toThrow('not signed in');
  expect(() => keys.signIn(key)).toThrow('prints a new link');
});

test('a WebHDFS token signs in, for no longer than it lasts', () => {
  expect(keys.verify(keys.signIn(issueToken(secret, claims)).key)).toEqual(claims);
});

test("an expired link is refused, and so is another cluster's", () => {
  const expired = tokenOf(keys.link('', { user: 'ann', expiresMs: Date.now() - 1 }));
  expect(() => keys.signIn(expired)).toThrow('expired');
  const other = new PageKeys({ owner: 'root', key: new Uint8Array(32).fill(2) });
  expect(() => other.signIn(linked)).toThrow("another cluster's");
});
