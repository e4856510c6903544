// The text that `npm run test:mutants` prints.

const count = (mutants, wanted) => mutants.filter(({ verdict }) => verdict === wanted).length;
const oneLine = (code) => code.replace(/\s+/g, ' ').slice(0, 100);

/** The share of the mutants that are not harmless that a clause catches. */
export function scoreOf(mutants) {
  return count(mutants, 'caught') / (mutants.length - count(mutants, 'harmless'));
}

/** A line for each mutant that is missed. Each needs a clause, an input, or a reason why it is harmless. */
export function formatMissed(measured) {
  return measured
    .flatMap(({ mutants }) => mutants.filter(({ verdict }) => verdict === 'missed'))
    .map(
      ({ file, line, code, replacement }) =>
        `${file}:${line}  ${oneLine(code)}  ->  ${oneLine(replacement)}\n`,
    )
    .join('');
}

/** A table with a row for each adapter, and one for each port. */
export function formatScores(measured) {
  const row = (name, mutants) => [
    name,
    mutants.length,
    ...['caught', 'harmless', 'missed'].map((verdict) => count(mutants, verdict)),
    `${(100 * scoreOf(mutants)).toFixed(1)}%`,
  ];
  const rows = [['', 'Mutants', 'Caught', 'Harmless', 'Missed', 'Score']];
  for (const port of new Set(measured.map(({ subject }) => subject.port))) {
    const own = measured.filter(({ subject }) => subject.port === port);
    rows.push(
      row(
        port,
        own.flatMap(({ mutants }) => mutants),
      ),
    );
    rows.push(...own.map(({ subject, mutants }) => row(`  ${subject.name}`, mutants)));
  }
  const format = ([name, ...cells]) =>
    name.padEnd(22) + cells.map((cell) => String(cell).padStart(10)).join('');
  return rows.map(format).join('\n');
}
