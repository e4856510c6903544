import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { csvInput, csvRowsInput, tsvInput } from '@howdah/job-api';
import { computeSplits } from '../../mr-core/src/client/splits.js';
import { fileSystemWith, readPairs, readValues } from './support.js';

const sales = csvInput.with({ columns: ['city', 'amount'] });
const SALES = [
  { city: 'Oslo', amount: '1,5' },
  { city: 'Zoë\nville', amount: '' },
];
const TITLED = 'Sales, "Q1"\r\n;;\r\nAMOUNT;Id; City \r\n1,5;7;Oslo\r\n;8;"Zoë\nville"\r\n';
const COMMAS = 'city,amount\nOslo,"1,5"\n"Zoë\nville",\n';

/** What the client does with a file when a job is submitted. */
function submit(format, content, name = 'file') {
  const fileSystems = [fileSystemWith({ [`/in/${name}`]: Buffer.from(content) })];
  return computeSplits({ fileSystems }, [{ path: { scheme: 'test', path: '/in' }, format }], {});
}

test.each([
  ['a title, and other case, order and separator', TITLED],
  ['a title as wide as the table', `Report,2024\n${COMMAS}`],
  ['a title that names a column', `City\n\nAmount,EUR\n${COMMAS}`],
  ['a title with a stray quote', `"Sales" by city\nFrom, "May\n${COMMAS.replace(',a', ', a')}`],
  ['repeated and unnamed columns', 'x,city,x,,amount,\n,Oslo,,a,"1,5",b\n,"Zoë\nville",,,,\n'],
  ['gzip', gzipSync(TITLED), { name: 'a.csv.gz' }],
  [
    'UTF-16',
    Buffer.from(`\ufeff${TITLED}`, 'utf16le'),
    { conf: { 'howdah.input.encoding': 'utf-16le' } },
  ],
])('columns are found in a file with %s, at every split size', async (_name, file, options) => {
  for (let splitBytes = 1; splitBytes <= file.length; splitBytes++) {
    const rows = await readValues(sales, file, { ...options, splitBytes, chunkBytes: 7 });
    expect(JSON.stringify(rows)).toBe(JSON.stringify(SALES));
  }
});

test('the header is found below a long title', async () => {
  expect(await readValues(sales, 'key,value\n'.repeat(500) + TITLED)).toEqual(SALES);
});

test('each file has its own separator and order, and an empty one has no rows', async () => {
  const files = { a: TITLED, b: COMMAS, c: '', d: 'Amount\tCity\n3\tRome, IT\n' };
  for (const format of [sales, tsvInput.with({ columns: ['city', 'amount'] })]) {
    const rows = (await readPairs(format, files, { splitBytes: 9 })).map(([, row]) => row);
    expect(rows).toEqual([...SALES, ...SALES, { city: 'Rome, IT', amount: '3' }]);
  }
});

test('one column is found below a title of the same name, and in a file of one column', async () => {
  const cities = csvInput.with({ columns: ['city'] });
  for (const file of [
    'City\n\ncity;amount\nOslo;1\n',
    'City,\ncity,n\nOslo,1\n',
    'All\nCity\nOslo',
  ])
    expect(await readValues(cities, file)).toEqual([{ city: 'Oslo' }]);
});

test('the exact spelling decides between columns that differ in case', async () => {
  const format = csvInput.with({ columns: ['ID', 'id', 'größe é'] });
  expect(await readValues(format, 'id,ID,GRÖSSE  E\u0301\n1,2,3\n')).toEqual([
    { ID: '2', id: '1', 'größe é': '3' },
  ]);
});

test.each([
  ['city,total\nOslo,1\n', /no column "amount"\. .* row 1, which names "city", "total"/],
  [
    'Sales, 2024\n\nplace;sum;n\nOslo;1;2\n',
    /columns "city", "amount"\. .* row 3, .* "place", "sum"/,
  ],
  ['City,CITY,amount\n1,2,3\n', /two columns "city"/],
  ['"city,amount\nOslo,1\n', /never closed/],
  [Buffer.from('city,amount,größe\nOslo,1,2\n', 'latin1'), /Row 1.*--encoding/],
  [Buffer.from('city,amount\n', 'utf16le'), /--encoding utf-16le/],
])('%j is refused at submission, compressed or not', async (file, message) => {
  const error = { code: 'BAD_RECORD', message: expect.stringMatching(message) };
  await expect(submit(sales, file)).rejects.toMatchObject(error);
  await expect(submit(sales, gzipSync(file), 'a.gz')).rejects.toMatchObject(error);
});

test('a row that does not fit the header is an error, though its columns are there', async () => {
  await expect(readValues(sales, 'city,amount\nOslo,1,5\n')).rejects.toThrow(/has 3 fields/);
  await expect(readValues(sales, 'city,amount,n\nOslo,1\n')).rejects.toThrow(/has 2 fields/);
});

test('columns last through other options, and must be names', async () => {
  expect(await readValues(sales.with({ skipRows: 1 }), `city,amount\n${TITLED}`)).toEqual(SALES);
  for (const columns of [[], 'city', [''], [1], null])
    expect(() => csvInput.with({ columns })).toThrow(/array of one or more names/);
  expect(() => csvInput.with({ columns: ['a', 'a'] })).toThrow(/"a" twice/);
  expect(() => csvRowsInput.with({ columns: ['a'] })).toThrow(/Use csvInput/);
});
