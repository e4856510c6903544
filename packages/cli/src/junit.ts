import xmlbuilder from 'xmlbuilder';
import { printable } from './printable.js';

/** One test of a report. */
export interface TestCase {
  /** The group that it is listed under, such as `storage`. */
  readonly classname: string;
  readonly name: string;
  /** Absent if it has passed. */
  readonly kind?: 'failure' | 'skipped';
  /** Why it failed or was skipped, in one line. */
  readonly message?: string;
  /** The full explanation. */
  readonly details?: string;
}

/** One suite of tests as JUnit XML. */
export function junitXml(
  name: string,
  values: Readonly<Record<string, string | number | boolean>>,
  cases: readonly TestCase[],
): string {
  const count = (kind: TestCase['kind']): number => cases.filter((one) => one.kind === kind).length;
  const counts = {
    tests: cases.length,
    failures: count('failure'),
    errors: 0,
    skipped: count('skipped'),
  };
  const suite = xmlbuilder
    .create('testsuites', { encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' })
    .attribute(counts)
    .element('testsuite', { name, ...counts });
  const properties = suite.element('properties');
  for (const [name, value] of Object.entries(values))
    properties.element('property', { name, value });
  for (const { classname, name, kind, message = '', details } of cases) {
    const test = suite.element('testcase', { classname, name });
    if (kind) test.element(kind, { message: printable(message) }, details && printable(details));
  }
  return `${suite.end({ pretty: true })}\n`;
}
