import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvInput } from '@howdah/job-api';
import { Header } from '../src/formats/csv/columns.js';
import { parseFields } from '../src/formats/csv/fields.js';
import { readRows } from '../src/formats/csv/rows.js';
import { readSplits } from './support.js';

test('a usual row is the one that its fields give, whatever the columns are called', () => {
  const name = fc.constantFrom(
    'a',
    'b',
    '__proto__',
    'constructor',
    '',
    '2021',
    'static',
    '#a',
    '\\\u2028\n',
    '"]; throw 1; //',
  );
  const field = fc.constantFrom(...'a| b|x|é||"a"|"x,y"|""|"a""b"|"a" |a"b|"|"\'=1"'.split('|'));
  const names = fc.uniqueArray(name, { minLength: 1, maxLength: 3 });
  const rows = fc.array(fc.array(field, { minLength: 1, maxLength: 4 }), { minLength: 20 });
  const dialect = fc.record({
    separator: fc.constant(','),
    quoting: fc.boolean(),
    escapesFormulas: fc.constantFrom(false, false, true),
    padding: fc.constantFrom(undefined, undefined, 'before'),
  });
  const described = (row) => Object.entries(Object.getOwnPropertyDescriptors(row));
  let usualRows = 0;
  fc.assert(
    fc.property(names, rows, dialect, fc.boolean(), (names, rows, dialect, wantsOne) => {
      const head = { dialect, row: { fields: names }, samples: [] };
      const header = new Header(head, wantsOne && names[0] ? [names[0]] : undefined);
      for (const text of [names, ...rows].map((fields) => fields.join())) {
        const usual = header.usualRow?.(text);
        if (!usual) continue;
        const plain = header.rowOf(parseFields(text, dialect));
        expect(described(usual)).toEqual(described(plain));
        expect(Object.getPrototypeOf(usual) === Object.getPrototypeOf(plain)).toBe(true);
        usualRows++;
      }
    }),
    { numRuns: 300 },
  );
  expect(usualRows).toBeGreaterThan(100);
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
