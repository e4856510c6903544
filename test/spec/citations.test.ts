import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { clausesOn, pages, systemPages } from './clauses.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const known = clausesOn(...Object.values(pages)).map(({ id }) => id);
const prefixes = new Set(known.map((id) => id.split('-')[0]));
const ID = new RegExp(`\\b(?:${[...prefixes].join('|')})-\\d+\\b`, 'g');

/** The ids in the titles of the tests that run. One that is skipped, or in a comment, proves nothing. */
function citedIn(code) {
  const ids = [];
  function visit(node) {
    const callee = ts.isCallExpression(node) ? node.expression.getText() : '';
    if (/^(test|describe)\.(skip|todo|fails)\b/.test(callee)) return;
    if (/^test\b/.test(callee) && node.arguments.length > 1) {
      ids.push(...(node.arguments[0].getText().match(ID) ?? []));
    }
    node.forEachChild(visit);
  }
  if (code.match(ID)) visit(ts.createSourceFile('test.ts', code, ts.ScriptTarget.Latest, true));
  return ids;
}

function read(folder, pattern) {
  const names = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(join(root, folder, name), 'utf8'));
}

function inEachPackage(part, pattern) {
  return readdirSync(join(root, 'packages'))
    .filter((name) => readdirSync(join(root, 'packages', name)).includes(part))
    .flatMap((name) => read(`packages/${name}/${part}`, pattern));
}

const TEST_FILE = /\.(test|slow|interop)\.ts$/;
const cited = [...read('test', TEST_FILE), ...inEachPackage('test', TEST_FILE)].flatMap(citedIn);

test('each clause on HDFS and MapReduce is cited by a test', () => {
  const ids = clausesOn(...Object.values(systemPages)).map(({ id }) => id);
  expect(ids.filter((id) => !cited.includes(id))).toEqual([]);
});

test('no test, and no source file, cites a clause that does not exist', () => {
  const mentioned = inEachPackage('src', /\.ts$/).flatMap((code) => code.match(ID) ?? []);
  expect([...cited, ...mentioned].filter((id) => !known.includes(id))).toEqual([]);
});

test('only the title of a test that runs counts as a citation', () => {
  const code = `
    test('plain (MR-1, MR-22)', () => expect('MR-2'));
    test.each([['MR-3'], []])('%s (HDFS-999)', () => {});
    // test('(MR-4)', () => {});
    test.skip('(MR-5)', () => {});
    describe.skip('all', () => test('(MR-6)', () => {}));`;
  expect(citedIn(code)).toEqual(['MR-1', 'MR-22', 'HDFS-999']);
});
