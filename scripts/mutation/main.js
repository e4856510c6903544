// What `npm run test:mutants` runs: it measures the conformance suites on bugs that nobody chose.
// Stryker makes small changes to each adapter, and the adapter's suite is the only test.
import { parseArgs } from 'node:util';
import { measure } from './measure.js';
import { formatMissed, formatScores, scoreOf } from './report.js';
import { subjects } from './subjects.js';

const TARGET = 0.9;
const USAGE = `Usage: npm run test:mutants -- [ADAPTER | PORT]... [--resume] [--report] [--workers N]

  --resume      tries only the mutants that no earlier run caught
  --report      tries none, and reports on the earlier runs
  --workers N   how many mutants are tried at once (default: 4)

Adapters (default: all): ${subjects.map(({ name }) => name).join(', ')}`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    resume: { type: 'boolean' },
    report: { type: 'boolean' },
    workers: { type: 'string', default: '4' },
  },
});
const isNamed = (subject) => (word) => word === subject.name || word === subject.port;
const workers = Number(values.workers);
if (!(workers >= 1) || !positionals.every((word) => subjects.some((one) => isNamed(one)(word)))) {
  console.error(USAGE);
  process.exit(2);
}

const measured = [];
for (const subject of subjects) {
  if (positionals.length > 0 && !positionals.some(isNamed(subject))) continue;
  measured.push({ subject, mutants: await measure(subject, { ...values, workers }) });
}
console.log(`${formatMissed(measured)}\n${formatScores(measured)}`);
for (const port of new Set(measured.map(({ subject }) => subject.port))) {
  const own = measured.filter(({ subject }) => subject.port === port);
  if (scoreOf(own.flatMap(({ mutants }) => mutants)) < TARGET) process.exitCode = 1;
}
