import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sessionIdOf, sessionKey } from '@howdah/web-ui';
import { issueToken, verifyToken } from '@howdah/webhdfs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PageKeys } from '../src/page-keys.js';
import { PageSessions } from '../src/page-sessions.js';

const HOUR_MS = 3_600_000;
const secret = { owner: 'root', key: new Uint8Array(32).fill(1) };
const keys = new PageKeys(secret);
const claims = { user: 'ann', expiresMs: Date.now() + HOUR_MS };
const tokenOf = (link) => link.split('#token=')[1];
const linked = tokenOf(keys.link('http://127.0.0.1:1', claims));

/** A daemon's file of sessions, and a way to start that daemon. */
function daemon() {
  const folder = mkdtempSync(join(tmpdir(), 'howdah-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, 'sessions.json');
  return { folder, path, start: (address = 'here:1') => PageSessions.open(keys, path, address) };
}

/** What a page that knows the session's secret sends to a restarted daemon. */
const renewed = ({ key, secret }, { incarnation }) =>
  sessionKey(sessionIdOf(key), secret, incarnation);

test("a link's token is traded for a key that lasts a day, and neither is of use to WebHDFS", async () => {
  const sessions = await daemon().start();
  const { key } = await sessions.signIn(linked);
  for (const token of [linked, key]) expect(() => verifyToken(secret, token)).toThrow('damaged');
  for (const wrong of [linked, sessionIdOf(key), `${key}0`, `${key.slice(0, -1)}é`])
    expect(() => sessions.verify(wrong)).toThrow('not signed in');
  await expect(sessions.signIn(key)).rejects.toThrow('prints a new link');

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 23 * HOUR_MS });
  onTestFinished(() => void vi.useRealTimers());
  expect(sessions.verify(key).user).toBe('ann');
  vi.setSystemTime(Date.now() + HOUR_MS);
  expect(() => sessions.verify(key)).toThrow('no longer');
});

test('a WebHDFS token signs in, for no longer than it lasts', () => {
  expect(keys.sessionFor(issueToken(secret, claims))).toEqual(claims);
});

test("an expired link is refused, and so is another cluster's", () => {
  const expired = tokenOf(keys.link('', { user: 'ann', expiresMs: Date.now() - 1 }));
  expect(() => keys.sessionFor(expired)).toThrow('expired');
  const other = new PageKeys({ owner: 'root', key: new Uint8Array(32).fill(2) });
  expect(() => other.sessionFor(linked)).toThrow("another cluster's");
});

test('a key ends with its process, and its secret makes the next only at the same address', async () => {
  const { start } = daemon();
  const session = await (await start()).signIn(linked);
  const [restarted, moved] = [await start(), await start('here:2')];
  expect(() => restarted.verify(session.key)).toThrow('no longer');
  expect(restarted.verify(renewed(session, restarted)).user).toBe('ann');
  expect(() => moved.verify(renewed(session, moved))).toThrow('no longer');
});

test('signing out ends one session, and a restart does not bring it back', async () => {
  const { start } = daemon();
  const sessions = await start();
  const [ended, kept] = await Promise.all([sessions.signIn(linked), sessions.signIn(linked)]);
  await expect(sessions.signOut(sessionIdOf(kept.key))).rejects.toThrow('not signed in');
  await sessions.signOut(ended.key);
  for (const process of [sessions, await start()]) {
    expect(() => process.verify(renewed(ended, process))).toThrow('no longer');
    expect(process.verify(renewed(kept, process)).user).toBe('ann');
  }
});

test('a file that is damaged, or cannot be written, keeps nobody from signing in', async () => {
  const { folder, path, start } = daemon();
  writeFileSync(path, '{');
  const sessions = await start();
  rmSync(folder, { recursive: true });
  expect(sessions.verify((await sessions.signIn(linked)).key).user).toBe('ann');
});

test("a token for one master's page updates allows nothing else", () => {
  const token = keys.relayToken('namenode', 'ann');
  expect(keys.verifyRelayToken('namenode', token)).toBe('ann');
  expect(() => keys.verifyRelayToken('jobtracker', token)).toThrow('Only the other master');
  expect(() => keys.verifyRelayToken('namenode', linked)).toThrow('Only the other master');
  expect(() => keys.sessionFor(token)).toThrow('prints a new link');
});
