const HEADINGS = ['Case', 'Runner', 'Seconds', 'Cores', 'Peak MB', 'Ratio', 'Target', 'Result'];

/** The rows of one case: Howdah's, judged on memory, then each peer's, judged on speed. */
export function judge(name, targets, [ours, ...peers]) {
  const { limitMb, timesAsFast = {}, needs } = targets;
  const own = summarise(name, ours);
  const memory = limitMb && { target: `at most ${limitMb} MB`, isMet: own.peakMb <= limitMb };
  const compared = peers.map((peer) => ({
    ...summarise(name, peer),
    ...compare(ours, peer, targets),
  }));
  const absent = Object.entries(timesAsFast)
    .filter(([runner]) => !peers.some((peer) => peer.name === runner))
    .map(([runner, least]) => ({
      name,
      runner,
      target: `ratio at least ${least}`,
      isMet: false,
      result: `NOT COMPARED: needs ${needs}`,
    }));
  return [{ ...own, ...memory }, ...compared, ...absent];
}

function compare(ours, peer, { timesAsFast = {}, timesAsLong = {}, timesTheCpu = {} }) {
  const ratioOf = (figure) => median(peer.runs.map((run, i) => run[figure] / ours.runs[i][figure]));
  const speedUp = ratioOf('wallSeconds');
  const atMost = (what, ratio, most) =>
    most && { ratio, target: `${what} at most ${most}`, isMet: ratio <= most };
  const atLeast = (least) =>
    least && { least, target: `ratio at least ${least}`, isMet: speedUp >= least };
  return {
    speedUp,
    ratio: speedUp,
    ...atLeast(timesAsFast[peer.name]),
    ...atMost('ratio', 1 / speedUp, timesAsLong[peer.name]),
    ...atMost('CPU ratio', 1 / ratioOf('cpuSeconds'), timesTheCpu[peer.name]),
  };
}

/** The slowest ratio against Hadoop and the geometric mean: of all cases, and of those with a target. */
export function formatHeadline(rows) {
  const againstHadoop = rows.filter(({ runner }) => runner === 'Hadoop');
  const compared = againstHadoop.filter(({ speedUp }) => speedUp);
  const absent = againstHadoop.filter(({ speedUp }) => !speedUp);
  const line = (which, some) => {
    if (some.length === 0) return [];
    const slowest = some.reduce((a, b) => (b.speedUp < a.speedUp ? b : a));
    const mean = some.reduce((product, row) => product * row.speedUp, 1) ** (1 / some.length);
    const figures = `slowest ${slowest.speedUp.toFixed(2)} (${slowest.name}), geometric mean ${mean.toFixed(2)}`;
    return [`Times as fast as Hadoop, ${which} (${some.length}): ${figures}.`];
  };
  return [
    ...absent.map(({ name }) => `${name} was not compared with Hadoop.`),
    ...line('all cases', compared),
    ...line(
      'cases with a least ratio',
      compared.filter(({ least }) => least),
    ),
  ].join('\n');
}

/** The rows of a case that gives its own figures. */
export function judgeFigures(name, figures) {
  return figures.map(({ atMost, atLeast, ...figure }) => ({
    name,
    ...figure,
    ...(atMost && { target: `at most ${atMost}`, isMet: figure.value <= atMost }),
    ...(atLeast && { target: `at least ${atLeast}`, isMet: figure.value >= atLeast }),
  }));
}

/** Those rows as a Markdown table. */
export function formatFigures(rows) {
  const lines = rows.map(({ name, what, value, unit, ...row }) => [
    ...[name, what, value.toFixed(value < 100 ? 2 : 0), unit],
    ...targetCells(row),
  ]);
  return markdown([['Case', 'Figure', 'Value', 'Unit', 'Target', 'Result'], ...lines]);
}

function markdown(lines) {
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  const format = (line) => `| ${line.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  return lines.toSpliced(1, 0, rule).map(format).join('\n');
}

/** The rows of timed commands as a Markdown table, with its legend. */
export function formatTable(rows) {
  return [
    markdown([HEADINGS, ...rows.map(cells)]),
    '',
    'Seconds: wall time of the whole command. Cores: its CPU time over that.',
    "Ratio: the peer's seconds over Howdah's in the same round. All three are medians.",
    "Where the target is a most, the ratio is inverted: Howdah's time over the peer's.",
    'Peak MB: the most that any one process had resident, in any round.',
  ].join('\n');
}

function summarise(name, { name: runner, runs }) {
  return {
    name,
    runner,
    seconds: median(runs.map((run) => run.wallSeconds)),
    cores: median(runs.map((run) => run.cpuSeconds / run.wallSeconds)),
    peakMb: Math.max(...runs.map((run) => run.peakBytes)) / 1e6,
  };
}

function cells({ name, runner, seconds, cores, peakMb, ratio, ...row }) {
  const figures = [seconds?.toFixed(2), cores?.toFixed(2), peakMb?.toFixed(0), ratio?.toFixed(2)];
  return [name, runner, ...figures.map((figure) => figure ?? ''), ...targetCells(row)];
}

function targetCells({ target, isMet, result = isMet ? 'met' : 'MISSED' }) {
  return target ? [target, result] : ['', ''];
}

/** The middle one of some numbers. */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
