import xmlbuilder from 'xmlbuilder';
import { printable } from '../printable.js';
import { countsAsFailure, explain, type Report } from './report.js';

/** A report as JUnit XML: a test case for each clause. An unmet `SHOULD` is a skip, unless strict. */
export function junitOf({ port, module, seed, strict, clauses }: Report): string {
  const failures = clauses.filter((row) => countsAsFailure(row, strict)).length;
  const skipped = clauses.filter(({ status }) => status !== 'passed').length - failures;
  const counts = { tests: clauses.length, failures, errors: 0, skipped };
  const suite = xmlbuilder
    .create('testsuites', { encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' })
    .attribute(counts)
    .element('testsuite', { name: `howdah conform ${port}`, ...counts });
  const properties = suite.element('properties');
  properties.element('property', { name: 'module', value: module });
  properties.element('property', { name: 'seed', value: seed });
  for (const row of clauses) {
    const name = `${row.id} ${row.level}: ${row.text}`;
    const test = suite.element('testcase', { classname: port, name });
    if (row.status === 'skipped') test.element('skipped', { message: `It needs ${row.needs}.` });
    if (row.status !== 'failed') continue;
    const kind = countsAsFailure(row, strict) ? 'failure' : 'skipped';
    test.element(kind, { message: printable(row.problem) }, printable(explain(row, seed)));
  }
  return `${suite.end({ pretty: true })}\n`;
}
