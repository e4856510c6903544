import { junitXml, type TestCase } from '../junit.js';
import { countsAsFailure, explain, type Report } from './report.js';

/** A report as JUnit XML: a test case for each clause. An unmet `SHOULD` is a skip, unless strict. */
export function junitOf({ port, module, seed, strict, clauses }: Report): string {
  const cases = clauses.map((row): TestCase => {
    const test = { classname: port, name: `${row.id} ${row.level}: ${row.text}` };
    if (row.status === 'passed') return test;
    if (row.status === 'skipped')
      return { ...test, kind: 'skipped', message: `It needs ${row.needs}.` };
    const kind = countsAsFailure(row, strict) ? 'failure' : 'skipped';
    const message = row.breaks ? `It breaks ${row.breaks.id}. ${row.problem}` : row.problem;
    return { ...test, kind, message, details: explain(row, seed) };
  });
  return junitXml(`howdah conform ${port}`, { module, seed }, cases);
}
