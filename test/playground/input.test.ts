import { deflateSync } from 'node:zlib';
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { fromFragment, MAX_LINK_LENGTH, toFragment } from '../../site/playground/link.js';
import { MAX_TEXT_BYTES } from '../../site/playground/scenario.js';
import { readText } from '../../site/playground/text.js';
import { SCENARIO } from './support.js';

const linkOf = (json) => `#v1.${deflateSync(json).toString('base64url')}`;
const linkWith = (change) => linkOf(JSON.stringify({ ...SCENARIO, ...change }));

test('a link carries the whole scenario', async () => {
  const faults = [
    { atMs: 385, action: 'kill', host: 'node2' },
    { atMs: 6000, action: 'corrupt', host: 'node1', block: 'B2' },
  ];
  const scenario = { ...SCENARIO, seed: 7, text: 'Ünï 🐘\n', scheduler: 'fair', faults };
  const fragment = await toFragment(scenario);
  expect(fragment).toMatch(/^#v1\.[\w-]+$/);
  expect(await fromFragment(fragment)).toEqual(scenario);
});

test.each([
  ['of another page', '#install', /damaged/],
  ['that is cut short', linkWith({}).slice(0, -9), /cut short/],
  ['that is not JSON', linkOf('{'), /damaged/],
  ['of a later version', '#v2.abc', /version 2/],
  ['that is too long', `#v1.${'A'.repeat(MAX_LINK_LENGTH)}`, /too long.*32,000/],
  ['that unpacks to megabytes', linkOf(' '.repeat(4_000_000)), /unpacks to more/],
  ['with too much text', linkWith({ text: 'é'.repeat(MAX_TEXT_BYTES / 2 + 1) }), /"text"/],
  [
    'with an unknown host',
    linkWith({ faults: [{ atMs: 1, action: 'kill', host: 'x' }] }),
    /"faults"/,
  ],
])('a link %s is refused', async (_, fragment, message) => {
  await expect(fromFragment(fragment)).rejects.toThrow(message);
});

test('a run that would not fit in a link says so', async () => {
  const text = createHash('shake256', { outputLength: 30_000 }).digest('base64');
  await expect(toFragment({ ...SCENARIO, text })).rejects.toThrow(/shorter text/);
});

test.each(['é b\nc\n', '\ufeffé b\r\nc\r\n', 'é b\rc\r'])(
  'the file %j is read as a clean one',
  async (text) => {
    expect(await readText(new File([text], 'a.txt'))).toBe('é b\nc\n');
  },
);

test.each([
  ['in Latin-1', Buffer.from('café au lait', 'latin1'), /a.txt is not UTF-8/],
  ['in UTF-16', Buffer.from('cafe', 'utf16le'), /a.txt is not UTF-8/],
  ['over the limit', Buffer.alloc(MAX_TEXT_BYTES + 1, 'a'), /a.txt is over the limit of 128 KiB/],
])('a file %s is refused', async (_, bytes, message) => {
  await expect(readText(new File([bytes], 'a.txt'))).rejects.toThrow(message);
});
