import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvInput } from '@howdah/job-api';
import { compiledRowMaker } from '../src/formats/csv/fast/compiled-row-maker.js';
import { plainRowMaker } from '../src/formats/csv/row-maker.js';
import { readRows } from '../src/formats/csv/rows.js';
import { readSplits } from './support.js';

test('a compiled row is the plain one, whatever its columns are called', () => {
  const awkward = [
    '__proto__',
    'constructor',
    'toString',
    '',
    '2021',
    '0',
    '"]; throw 1; //',
    '\n',
  ];
  const names = fc.uniqueArray(fc.oneof(fc.constantFrom(...awkward), fc.string()));
  const prototype = fc.constantFrom(Object.prototype, new Proxy({}, { set: () => false }));
  fc.assert(
    fc.property(names, prototype, (names, prototype) => {
      const columns = names.map((name, i) => ({ name, index: names.length - i }));
      const [compiled, plain] = [compiledRowMaker, plainRowMaker].map((maker) => {
        const make = maker(columns, prototype);
        const rows = ['a', 'b'].map((row) => make(['', ...names].map((_, i) => row + i)));
        expect(rows.every((row) => Object.getPrototypeOf(row) === prototype)).toBe(true);
        return rows.map((row) => Object.entries(Object.getOwnPropertyDescriptors(row)));
      });
      expect(compiled).toEqual(plain);
    }),
  );
});

test('skipping over text finds the rows that a byte at a time does', async () => {
  const text = fc.string({
    unit: fc.constantFrom(...'aaé,,  ""\t\n\r'),
    maxLength: 60,
    size: 'max',
  });
  const dialect = fc.record({
    separator: fc.constantFrom(',', '\t'),
    quoting: fc.boolean(),
    padding: fc.constantFrom(undefined, 'before'),
  });
  async function rowsOf(chunks, dialect) {
    const rows = [];
    for await (const { bytes, starts, ends, offsets, numbers } of readRows(chunks, dialect, 0))
      starts.forEach((at, i) => rows.push([offsets[i], numbers[i], bytes.slice(at, ends[i])]));
    return rows;
  }
  await fc.assert(
    fc.asyncProperty(text, dialect, async (text, dialect) => {
      const bytes = new TextEncoder().encode(text);
      const outcome = (chunks) => rowsOf(chunks, dialect).catch(({ message }) => message);
      const singles = Array.from(bytes, (byte) => Uint8Array.of(byte));
      expect(await outcome([bytes])).toEqual(await outcome(singles));
    }),
    { numRuns: 500 },
  );
});

test('a file is cut at the same rows when chunks with no quotes are passed over', async () => {
  const row = fc.constantFrom(
    'a,b\n',
    'long text,é\r\n',
    '\n',
    ',\n',
    '"x\ny\nz\nw\nv",c\n',
    'a,b\r',
  );
  const size = fc.integer({ min: 2, max: 30 });
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 10 }), size, async (rows, chunkBytes) => {
      const files = { file: `x,y\n${rows.join('')}` };
      expect(await readSplits(csvInput, files, { splitBytes: 40, chunkBytes })).toEqual(
        await readSplits(csvInput, files, { splitBytes: 40 }),
      );
    }),
    { numRuns: 50 },
  );
});
