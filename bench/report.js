const HEADINGS = ['Case', 'Runner', 'Seconds', 'Cores', 'Peak MB', 'Ratio', 'Target', 'Result'];

/** The rows of one case: Howdah's, judged on memory, then each peer's, judged on speed. */
export function judge(name, { limitMb, timesAsFast = {}, timesAsLong = {} }, [ours, ...peers]) {
  const own = summarise(name, ours);
  const memory = limitMb && { target: `at most ${limitMb} MB`, isMet: own.peakMb <= limitMb };
  const compared = peers.map((peer) => {
    const ratio = median(peer.runs.map((run, i) => run.wallSeconds / ours.runs[i].wallSeconds));
    const most = timesAsLong[peer.name];
    if (most) {
      const growth = {
        ratio: 1 / ratio,
        target: `ratio at most ${most}`,
        isMet: 1 / ratio <= most,
      };
      return { ...summarise(name, peer), ...growth };
    }
    const least = timesAsFast[peer.name];
    const speed = least && { target: `ratio at least ${least}`, isMet: ratio >= least };
    return { ...summarise(name, peer), ratio, ...speed };
  });
  return [{ ...own, ...memory }, ...compared];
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
    'Against a tenth of the input, the ratio is inverted: the whole over the tenth.',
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
  const figures = [
    seconds.toFixed(2),
    cores.toFixed(2),
    peakMb.toFixed(0),
    ratio?.toFixed(2) ?? '',
  ];
  return [name, runner, ...figures, ...targetCells(row)];
}

function targetCells({ target, isMet }) {
  return target ? [target, isMet ? 'met' : 'MISSED'] : ['', ''];
}

/** The middle one of some numbers. */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
