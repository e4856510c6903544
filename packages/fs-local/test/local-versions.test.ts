import {
  appendFileSync,
  chmodSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { localFileSystem } from '../src/local-file-system.js';

const fs = localFileSystem();
let root, path;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'howdah-versions-'));
  path = join(root, 'a');
});
afterEach(() => rmSync(root, { recursive: true }));

/** Writes the file in place, with one and the same mtime, until the system's clock has moved on. */
function rewrite(data) {
  const ctimeOf = () => statSync(path, { bigint: true, throwIfNoEntry: false })?.ctimeNs;
  const before = ctimeOf();
  do {
    writeFileSync(path, data);
    utimesSync(path, 1000, 1000);
  } while (ctimeOf() === before);
}

test('a version outlasts a read, but not a rewrite that restores the size and the time', async () => {
  rewrite('old');
  const before = await fs.status(path);
  readFileSync(path);
  expect(await fs.list(root)).toEqual([before]);
  rewrite('new');
  const after = await fs.status(path);
  expect(after).toEqual({ ...before, version: expect.any(String) });
  expect(after.version).not.toBe(before.version);
});

describe('a read of a file that changes meanwhile', () => {
  const MIB = 1024 * 1024;
  const [OLD, NEW] = ['o', 'n'].map((letter) => Buffer.alloc(4 * MIB, letter));

  async function readAround(change) {
    writeFileSync(path, OLD);
    const chunks = [];
    for await (const chunk of fs.read(path)) if (chunks.push(chunk) === 1) change();
    return Buffer.concat(chunks);
  }

  test.each([
    ['to the same size', () => rewrite(NEW)],
    ['to a greater size', () => rewrite(Buffer.concat([NEW, NEW]))],
    ['to nothing', () => truncateSync(path)],
  ])('fails if it is rewritten %s', (_, change) =>
    expect(readAround(change)).rejects.toThrow(`${path} was rewritten while it was being read`),
  );

  const sameStart = Buffer.concat([OLD.subarray(0, 3 * MIB), NEW]);
  test.each([
    ['renamed over', () => [writeFileSync(`${path}2`, NEW), renameSync(`${path}2`, path)], OLD],
    ['removed', () => rmSync(path), OLD],
    ['given another mode', () => chmodSync(path, 0o400), OLD],
    ['appended to', () => appendFileSync(path, NEW), Buffer.concat([OLD, NEW])],
    ['rewritten only further on', () => writeFileSync(path, sameStart, { flag: 'r+' }), sameStart],
  ])('gives one whole version if it is %s', async (_, change, expected) => {
    expect((await readAround(change)).equals(expected)).toBe(true);
  });
});
