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
} from '@howdah/job-api';
import { readPairs, readSplits, readValues, writePairs } from './support.js';

const size = fc.integer({ min: 1, max: 40 });
const field = fc.string({
  unit: fc.constantFrom('a', 'é', ',', '\t', '"', '\n', '\r', ' ', '\ufeff', ...";|=-1'"),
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
  ['semicolons', 'name;city\r\nZoë;Paris, TX\r\nAl;\r\n'],
  ['semicolons, and every field quoted', '"name";"city"\n"Zoë";"Paris, TX"\n"Al";""\n'],
  ['semicolons, and empty rows and columns', ';;;\n;;name;city\n;;Zoë;Paris, TX\n;;;\n;;Al;\n'],
  ['tabs', 'name\tcity\nZoë\tParis, TX\nAl\t\n'],
  ['vertical bars', 'name|city\nZoë|Paris, TX\nAl|\n'],
  ['columns lined up with spaces', 'name | city\nZoë  | "Paris, TX"  \nAl   |\n'],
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
  [
    'semicolons and as many commas',
    'a;b, in EUR\n1;2,5\n',
    /separated by commas or by semicolons.*separator=,.*separator=;/,
  ],
  ['a semicolon in its first row alone', 'a;b\n1\n2\n', /by semicolons or by commas/],
  ['a title with a semicolon', 'Sales; 2024\n\na,b\n1,2\n3,4\n', /row 3 is the header.*rows=2/],
  ['a title above semicolons', 'Sales\n\na;b\n1,5;2\n3;4\n', /row 3 is the header.*rows=2/],
  ['data under one of several empty names', ',,a\n,1,2\n', /Column 2 holds data/],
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

test('commas in a TSV header are the separator only when it has no tab', async () => {
  expect(await readValues(tsvInput, 'a,b\n1,2\n')).toEqual([{ a: '1', b: '2' }]);
  expect(await readValues(tsvInput, 'a,b,c\td\n1\t2\n')).toEqual([{ 'a,b,c': '1', d: '2' }]);
});

test.each([
  ['a;b, in EUR\n1;2,5\n3;4\n', { a: '1', 'b, in EUR': '2,5' }],
  ['a,b;c\n1,2\n', { a: '1', 'b;c': '2' }],
  ['a,b,home|away\n1,2,3|4\n', { a: '1', b: '2', 'home|away': '3|4' }],
  ['"a;b",c\n1;2,3\n', { 'a;b': '1;2', c: '3' }],
  ['a 5";b 6"\n1;2\n', { 'a 5"': '1', 'b 6"': '2' }],
  ['a;"b,\nc"\n1;"2,""\n3"\n', { a: '1', 'b,\nc': '2,"\n3' }],
  ['a\n1;2\n', { a: '1;2' }],
])('the separator of %j is found', async (file, first) => {
  expect((await readValues(csvInput, file))[0]).toEqual(first);
  expect((await readValues(csvInput, file, { splitBytes: 1, chunkBytes: 1 }))[0]).toEqual(first);
});

test('rows with no header have the separator of the first, unless its commas may be decimal', async () => {
  const joined = async (file) => (await readValues(csvRowsInput, file)).map((row) => row.join('/'));
  expect(await joined('a;b;c\n1,5;2\n')).toEqual(['a/b/c', '1,5/2']);
  expect(await joined('1,5;2\n3;4\n')).toEqual(['1,5/2', '3/4']);
  expect(await joined('1,2,a|b\n3,c|d\n')).toEqual(['1/2/a|b', '3/c|d']);
  await expect(joined('1,5;2,5\n3,5;4,5\n')).rejects.toThrow(/by commas or by semicolons/);
});

describe('skipRows', () => {
  const TOP = ['Sales report,', ',', '', '"Two\nlines",', 'city,amount', 'Oslo,1', 'Rome,2'];

  test.each(['\n', '\r\n', '\r'])(
    'counts rows that end in %j as a spreadsheet does',
    async (end) => {
      for (const start of ['', '\ufeff', `sep=,${end}`]) {
        for (const options of [{}, { splitBytes: 1, chunkBytes: 1 }]) {
          const read = (format) => readValues(format, start + TOP.join(end), options);
          expect(await read(csvInput.with({ skipRows: 4 }))).toEqual([
            { city: 'Oslo', amount: '1' },
            { city: 'Rome', amount: '2' },
          ]);
          expect(await read(csvRowsInput.with({ skipRows: 6 }))).toEqual([['Rome', '2']]);
        }
      }
    },
  );

  test('may leave out every array, but not a header', async () => {
    expect(await readValues(csvRowsInput.with({ skipRows: 1 }), 'a,b\n')).toEqual([]);
    await expect(readValues(csvInput.with({ skipRows: 2 }), 'a,b\n1,2\n')).rejects.toThrow(
      /no header below the rows/,
    );
  });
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

test('output quotes what a reader would take for the separator', async () => {
  expect(await written(csvOutput, [[null, { 'a;b': 'c;d' }]])).toBe('"a;b"\nc;d\n');
  expect(await written(tsvOutput, [[null, { 'a,b': 'c,d' }]])).toBe('"a,b"\nc,d\n');
  expect(await written(tsvOutput, [[null, { 'a,b': 1, c: 2 }]])).toBe('a,b\tc\n1\t2\n');
});

describe('text that a spreadsheet would run', () => {
  const column = (texts) => texts.map((text) => [null, { text }]);
  const conf = { 'howdah.csv.escape.formulas': 'true' };

  test.each(['=1+1', '+A1', '-2+3', '@SUM(A1)', '\t=1', ' =1', '\r=1', '-1e3+cmd|x!A0'])(
    '%j gets an apostrophe if the job asks, and reads back without it',
    async (text) => {
      const file = await written(csvOutput, [[null, { [`${text}x`.trim()]: text }]], { conf });
      expect(file).toBe(`"'${`${text}x`.trim()}"\n"'${text}"\n`);
      expect(await readValues(csvInput, file, { conf })).toEqual([{ [`${text}x`.trim()]: text }]);
    },
  );

  test('numbers, as text too, and other apostrophes are written as they are', async () => {
    const texts = [-5, -Infinity, -7n, '-5', '+1.5e-3', '-1 234.50 €', '-$3', '-12%', '-', "'=a"];
    expect(await written(csvOutput, column(texts), { conf })).toBe(`text\n${texts.join('\n')}\n`);
    expect(await readValues(csvInput, `a,b\n'=1,"'tis"\n`, { conf })).toEqual([
      { a: "'=1", b: "'tis" },
    ]);
  });

  test('is left alone, both ways, by default', async () => {
    expect(await written(csvOutput, column(['=1', '@ann']))).toBe('text\n=1\n@ann\n');
    expect(await readValues(csvInput, `a\n"'=1"\n`)).toEqual([{ a: "'=1" }]);
  });
});
