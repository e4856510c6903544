import type { CheckReport, CheckResult, Diagnosis, ExampleRun, Excerpt } from '@howdah/job-check';

const WIDTH = 96;
const LABEL_WIDTH = 11;
const WORDS = { passed: 'pass', failed: 'FAIL', warning: 'warn', skipped: 'skip' };

/** One check as a line of the table. */
export function rowOf(result: CheckResult): string {
  const text = result.status === 'skipped' ? result.reason : result.title;
  return `${WORDS[result.status]}  ${result.id.padEnd(13)}${text}`;
}

/** A failure or a warning, for the job's author. */
export function explain({ id, status, cause, example, remedy }: CheckResult & Diagnosis): string {
  const { records, runs = [] } = example ?? {};
  const input = records && listed(records, ({ place, text }, i) => `${i + 1}. ${text}  (${place})`);
  return [
    `${WORDS[status]} ${id}`,
    ...labelled('Cause', wrapped(cause)),
    ...labelled('Input', input ?? []),
    ...runs.flatMap((run, i) => labelled(records ? `Run ${i + 1}` : `Side ${i + 1}`, sideOf(run))),
    ...labelled('Way out', remedy === undefined ? [] : wrapped(remedy)),
  ].join('\n');
}

/** The totals, and how much of the input the varied runs used. */
export function summaryOf({ checks, coverage }: CheckReport): string {
  const [passed, failed, warnings, skipped] = Object.keys(WORDS).map(
    (word) => checks.filter(({ status }) => status === word).length,
  );
  const counts = `${passed} passed, ${failed} failed, ${warnings} with a warning, ${skipped} skipped`;
  if (!coverage) return `${counts}.`;
  const records = `${coverage.records.toLocaleString('en')} record(s)`;
  if (coverage.isWhole) return `${counts}, on all ${records}.`;
  return `${counts}.\nThe job was varied on ONLY PART of the input: ${records}, from the start of its splits. For more, raise --records.`;
}

function sideOf({ how, calls, output, failure }: ExampleRun): string[] {
  // In quotes, so that a tab or a space at the end can be seen.
  const lines = output.count > 0 ? listed(output, (line) => JSON.stringify(line)) : ['nothing'];
  return [
    how,
    ...labelled('reduce gets', calls ? listed(calls, String) : [], 13),
    ...(failure === undefined
      ? labelled('only here', lines, 13)
      : labelled('fails', failure.split('\n'), 13)),
  ];
}

function listed<T>(
  { shown, count }: Excerpt<T>,
  show: (item: T, index: number) => string,
): string[] {
  return [
    ...shown.map(show),
    ...(count > shown.length ? [`and ${count - shown.length} more`] : []),
  ];
}

function labelled(label: string, lines: readonly string[], width = LABEL_WIDTH - 2): string[] {
  return lines.map((line, i) => `  ${(i === 0 ? `${label}:` : '').padEnd(width)}${line}`);
}

/** Wraps long lines. Text that has lines of its own, such as a stack, is left as it is. */
function wrapped(text: string): string[] {
  if (text.includes('\n')) return text.split('\n');
  return text.match(new RegExp(`\\S.{0,${WIDTH - LABEL_WIDTH}}(?= |$)|\\S+`, 'g')) ?? [];
}
