import { inspect, isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { csvInput, csvOutput, jsonLinesOutput, textOutput } from '@howdah/job-api';
import { withCluster } from '../../cluster/test/support.js';

/** The output of `job` on one file, or the message with which it fails. */
function run(job, content) {
  return withCluster({}, async ({ cluster, put, read }) => {
    await put('/in/file.csv', content);
    try {
      await cluster.runJob({ job, input: '/in', output: '/out' });
    } catch (error) {
      return error.message;
    }
    return Object.values(await read('/out')).join('');
  });
}

describe('columns keep their order', () => {
  const YEARS = 'country,2021,2020,note\nfr,2,1,x\n';
  const JSON_ROW = '{"country":"fr","2021":"2","2020":"1","note":"x"}\n';
  const mapping = (change) => ({ input: csvInput, map: (_offset, row) => [[null, change(row)]] });
  const same = mapping((row) => row);

  test.each([
    ['csvOutput', csvOutput, YEARS],
    ['jsonLinesOutput', jsonLinesOutput, JSON_ROW],
    ['textOutput', textOutput, JSON_ROW],
  ])('to %s, from a map, the shuffle and a chain', async (_name, output, expected) => {
    const copying = { map: (key, row) => [[key, { ...row }]], reducers: 1, output };
    expect(await run({ ...same, output }, YEARS)).toBe(expected);
    expect(await run({ ...same, reducers: 1, output }, YEARS)).toBe(expected);
    expect(await run([{ ...same, reducers: 1 }, copying], YEARS)).toBe(expected);
  });

  test("in the job's own code", async () => {
    const job = mapping((row) => `${Object.keys(row)} ${JSON.stringify(row)}`);
    expect(await run(job, YEARS)).toBe(`country,2021,2020,note ${JSON_ROW}`);
  });

  test('in a copy with more and fewer columns', async () => {
    const job = mapping(({ note, ...row }) => ({ id: 7, ...row, 1999: note }));
    expect(await run({ ...job, output: csvOutput }, YEARS)).toBe(
      'id,country,2021,2020,1999\n7,fr,2,1,x\n',
    );
  });

  test('as the option columns has it', async () => {
    const input = csvInput.with({ columns: ['note', '2020', 'country', '2021'] });
    expect(await run({ ...same, input, output: csvOutput }, YEARS)).toBe(
      'note,2020,country,2021\nx,1,fr,2\n',
    );
  });
});

describe('a column that a row lacks', () => {
  const total = (read, input = csvInput) => ({
    input,
    map: (_offset, row) => [['total', read(row)]],
  });
  const amount = (row) => Number(row.amount);

  test.each([
    ['city,Amount\nOslo,1\n', /no column "amount", only "city", "Amount"\. Spell it as/],
    ['Report,2024\n\ncity,amount\nOslo,1\n', /only "Report", "2024"\. If row 3 .*rows=2/],
    ['Report\ncity;amount\nOslo;1\n', /only "Report"\. If row 2 .*rows=1/],
    ['From,Ann\nTo,Bob\ncity,amount\nOslo,1\n', /only "From", "Ann"\. If row 3 .*rows=2/],
    ['Report,2024\ncity,amount\nOslo,high\n', /If row 2 .*rows=1/],
  ])('fails the job if %j has it elsewhere', async (file, message) => {
    expect(await run(total(amount), file)).toMatch(message);
  });

  test('fails the job however late it is first read', async () => {
    const job = total((row) => (row.city === 'Rome' ? Number(row.unitPrice) : 0));
    const file = `city,Unit price\n${'Oslo,1\n'.repeat(100)}Rome,2\n`;
    expect(await run(job, file)).toContain('no column "unitPrice"');
  });

  test.each([
    'name,role,pay\nann,manager,1\nbob,cook,2\n',
    'name,role,pay\nann,manager,\nbob,cook,2\n',
    'name,role\nann,manager\nbob,cook\n',
    'name,pay\nann,1\nmanager,none\n',
    'role\nmanager\ncook\n',
  ])('is undefined if only the data of %j has that word', async (file) => {
    const optional = total((row) => row.manager ?? 'none');
    expect(await run(optional, file)).toBe('total\tnone\ntotal\tnone\n');
  });

  test('is undefined if it was not asked for, and such a row is a plain object', async () => {
    const input = csvInput.with({ columns: ['city'] });
    const file = 'City,amount\nOslo,1\n';
    const job = total((row) => isDeepStrictEqual(row, { city: 'Oslo' }), input);
    expect(await run(job, file)).toBe('total\ttrue\n');
    const required = total((row) => row.amount, input);
    expect(await run(required, file)).toMatch(/undefined[^]*Columns: "city"/);
  });

  test('does not change how a row is logged, or what it is an instance of', async () => {
    const job = total((row) => `${row instanceof Object} ${inspect(row)}`);
    expect(await run(job, 'city\nOslo\n')).toBe("total\ttrue { city: 'Oslo' }\n");
  });

  test("is otherwise undefined, and the error for that lists the header's names", async () => {
    const file = 'city,kind\nOslo,note\nRome,note\n';
    const optional = total((row) => row.note ?? 'none');
    expect(await run(optional, file)).toBe('total\tnone\ntotal\tnone\n');
    const required = total((row) => row.note);
    expect(await run(required, file)).toMatch(/Columns: "city", "kind"/);
  });

  test('is undefined once deleted, and a row is otherwise an ordinary object', async () => {
    const job = total((row) => {
      delete row.amount;
      row.City = `${row}`;
      return [row.amount === undefined, 'AMOUNT' in row, structuredClone(row)];
    });
    expect(await run(job, 'city,amount\nOslo,1\n')).toBe(
      'total\t[true,false,{"city":"Oslo","City":"[object Object]"}]\n',
    );
  });
});
