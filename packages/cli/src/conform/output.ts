import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { holdsOtherData } from '../other-data.js';
import { printable } from '../printable.js';
import type { Report } from './report.js';

/** Prints a line, with control characters escaped, since it may quote the user's code. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/**
 * Call it before the run. Then a bad path is found at once, and an old report is not taken for the new one.
 * @throws `ALREADY_EXISTS` if the file has content that is not a JUnit report.
 */
export async function emptyJunitFile(path: string | undefined): Promise<void> {
  if (path === undefined) return;
  if (holdsOtherData(path, /<testsuite/)) {
    const problem = `${path} exists and is not a JUnit report. Give --junit a new name.`;
    throw new HowdahError('ALREADY_EXISTS', problem);
  }
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, '');
}

/** Writes a report as JUnit XML, if a file was asked for. */
export async function writeJunitFile(path: string | undefined, report: Report): Promise<void> {
  if (path !== undefined) await writeFile(path, (await import('./junit.js')).junitOf(report));
}
