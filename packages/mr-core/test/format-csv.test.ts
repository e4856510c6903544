import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  csvInput,
  csvOutput,
  csvRowsInput,
  tsvInput,
  tsvOutput,
  tsvRowsInput,
} from '@howdah/mr-core/api';
import { readPairs, readSplits, readValues, writePairs } from './format-support.js';

const size = fc.integer({ min: 1, max: 40 });
const field = fc.string({
  unit: fc.constantFrom('a', 'é', ',', '\t', '"', '\n', '\r', ' ', '\ufeff'),
});
const PEOPLE = [
  { name: 'Zoë', city: 'Paris, TX' },
  { name: 'Al', city: '' },
];
const CLEAN = 'name,city\nZoë,"Paris, TX"\nAl,\n';
const written = async (...args) => (await writePairs(...args)).part.toString();

describe.each([
  ['CSV', csvInput, csvRowsInput, csvOutput],
  ['TSV', tsvInput, tsvRowsInput, tsvOutput],
])('%s', (_name, input, rowsInput, output) => {
  test('records come back the same, at the same offsets, wherever splits and chunks end', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.record({ x: field, y: field })),
        size,
        size,
        async (records, splitBytes, chunkBytes) => {
          const files = await writePairs(
            output,
            records.map((record) => [null, record]),
          );
          const pairs = await readPairs(input, files, { splitBytes, chunkBytes });
          expect(pairs.map(([, record]) => record)).toEqual(records);
          expect(pairs).toEqual(await readPairs(input, files));
        },
      ),
    );
  });

  test('any text gives the same rows, or an error, wherever splits and chunks end', async () => {
    const outcome = (file, options) =>
      readPairs(rowsInput, { file }, options).catch(({ code }) => code);
    await fc.assert(
      fc.asyncProperty(fc.array(field), size, size, async (parts, splitBytes, chunkBytes) => {
        expect(await outcome(parts.join(''), { splitBytes, chunkBytes })).toEqual(
          await outcome(parts.join('')),
        );
      }),
    );
  });
});

test('a large file is shared among maps, and never cut inside quotes', async () => {
  const maps = await readSplits(
    csvInput,
    { file: 'id,text\n1,"a\n2,b\n3,c"\n4,d\n' },
    { splitBytes: 12 },
  );
  expect(maps).toEqual([[[8, { id: '1', text: 'a\n2,b\n3,c' }]], [[22, { id: '4', text: 'd' }]]]);
});

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['a byte order mark before a quote', `\ufeff"name",city${CLEAN.slice(9)}`],
  ['no final newline', CLEAN.trimEnd()],
  ['blank and empty rows', `\n \n${CLEAN.replaceAll('\n', '\n,\n\n')}`],
  ['unused columns', CLEAN.replaceAll('\n', ',,\n')],
  ['spaces in the header', CLEAN.replace('name,city', ' name, city ')],
  ['a space after each comma', CLEAN.replaceAll(/,(?! )/g, ', ')],
  ["Excel's sep line", '\ufeffsep=;\r\nname;city\nZoë;Paris, TX\nAl;\n'],
  [
    'semicolons, when named',
    'name;city\nZoë;Paris, TX\nAl;\n',
    { conf: { 'howdah.csv.input.separator': ';' } },
  ],
  ['a title, when skipped', `People\n\n${CLEAN}`, { conf: { 'howdah.csv.input.skip.rows': '1' } }],
  ['gzip', gzipSync(CLEAN), { name: 'a.csv.gz' }],
  [
    'windows-1252',
    Buffer.from(CLEAN, 'latin1'),
    { conf: { 'howdah.input.encoding': 'windows-1252' } },
  ],
  [
    'UTF-16',
    Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
    { conf: { 'howdah.input.encoding': 'utf-16le' } },
  ],
])('a file with %s reads as a clean one', async (_name, file, options) => {
  expect(await readValues(csvInput, file, options)).toEqual(PEOPLE);
  expect(await readValues(csvInput, file, { ...options, splitBytes: 5, chunkBytes: 1 })).toEqual(
    PEOPLE,
  );
});

test.each([
  ['semicolons', 'a;b\n1,5;2\n', /separated by semicolons.*separator=;/],
  ['quoted fields and semicolons', '"a";"b"\n"1";"2"\n', /separated by semicolons/],
  ['semicolons and a comma in the header', 'a;b, in EUR\n1;2,5\n', /separated by semicolons/],
  ['tabs', 'a\tb\n1\t2\n', /separated by tabs.*separator=tab/],
  ['a repeated name', 'a,b,a\n1,2,3\n', /offset 0.*two columns "a"/],
  ['a short row', 'a,b\n1\n', /has 1 field, but the header names 2/],
  ['a long row', 'a,b\n1,2,3\n', /has 3 fields, but the header names 2/],
  ['a title', 'People,\na,b\n1,2\n', /skip\.rows=1/],
  ['a second header', 'a,b\n1,2\na,b\n', /repeats the header/],
  ['an open quote', 'a,b\n1,2\n3,"x\n4,y\n', /offset 8 has a quote that is never closed/],
  ['text after a quote', 'a,b\n1,"x" y\n', /Field 2 does not end at its closing quote/],
  ['another encoding', Buffer.from(CLEAN, 'latin1'), /--encoding/],
  ['UTF-16', Buffer.from('a,b\n1,2\n', 'utf16le'), /--encoding utf-16le/],
])('a file with %s gets a message that names the cause', (_name, file, message) =>
  expect(readValues(csvInput, file)).rejects.toMatchObject({
    code: 'BAD_RECORD',
    message: expect.stringMatching(message),
  }),
);

test('commas in a TSV header are a mistake only when it has no tab', async () => {
  await expect(readValues(tsvInput, 'a,b\n1,2\n')).rejects.toThrow(/separated by commas/);
  expect(await readValues(tsvInput, 'a,b,c\td\n1\t2\n')).toEqual([{ 'a,b,c': '1', d: '2' }]);
});

test('spaces before a field are padding only if the header has them too', async () => {
  expect(await readValues(csvInput, 'a,b\n1, 2\n')).toEqual([{ a: '1', b: ' 2' }]);
  expect(await readValues(csvInput, 'a, b\n1,  " 2\n3"\n4, \n', { splitBytes: 3 })).toEqual([
    { a: '1', b: ' 2\n3' },
    { a: '4', b: '' },
  ]);
  expect(await readValues(csvRowsInput, '1, 2\n')).toEqual([['1', ' 2']]);
});

test('an empty file, or a header alone, has no records', async () => {
  for (const file of ['', '\ufeff', '\n', 'a,b'])
    expect(await readValues(csvInput, file)).toEqual([]);
});

test('any name may be a column, and a quote inside a field is text', async () => {
  const [row] = await readValues(csvInput, ',__proto__\n0,5" nail\n');
  expect(Object.entries(row)).toEqual([
    ['', '0'],
    ['__proto__', '5" nail'],
  ]);
});

test('arrays keep ragged rows, and options override the configuration', async () => {
  expect(await readValues(csvRowsInput, 'a,a\n1\n1,2,"3",\n')).toEqual([
    ['a', 'a'],
    ['1'],
    ['1', '2', '3', ''],
  ]);
  const format = csvRowsInput.with({ separator: '|', quoting: false }).with({ skipRows: 1 });
  expect(
    await readValues(format, 'a|b\n"x|y\n', { conf: { 'howdah.csv.input.separator': ';' } }),
  ).toEqual([['"x', 'y']]);
  expect(() => csvInput.with({ delimiter: ';' })).toThrow(/no option "delimiter"/);
  await expect(readValues(csvInput.with({ separator: '::' }), '')).rejects.toThrow(
    /one ASCII character/,
  );
});

test('output has a column for each scalar, item and property', async () => {
  expect(
    await written(csvOutput, [
      ['a,b', 1],
      ['say "hi"', 2n],
    ]),
  ).toBe('key,value\n"a,b",1\n"say ""hi""",2\n');
  const pairs = [
    [[1, 'x'], { n: null, list: [1, 2] }],
    [[2, 'y'], { list: [], n: 3 }],
    [[3], null],
  ];
  expect(await written(csvOutput, pairs)).toBe('key1,key2,n,list\n1,x,,"[1,2]"\n2,y,3,[]\n3,,,\n');
  const conf = { 'howdah.csv.output.header': 'false', 'howdah.csv.output.separator': ';' };
  expect(
    await written(
      csvOutput,
      [
        [null, [1]],
        [null, [1, 'a;b']],
      ],
      { conf },
    ),
  ).toBe('1\n1;"a;b"\n');
});

test('output never drops a field', async () => {
  await expect(
    written(csvOutput, [
      [null, { a: 1 }],
      [null, { a: 1, b: 2 }],
    ]),
  ).rejects.toThrow(/no column "b"/);
  await expect(written(csvOutput, [[{ a: 1 }, { a: 2 }]])).rejects.toThrow(
    /both have a column "a"/,
  );
  await expect(written(csvOutput, [[null, { a: undefined }]])).rejects.toThrow(
    /undefined cannot be stored/,
  );
});
