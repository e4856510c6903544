// What `npm run bench` runs. It exits with 1 if a target is missed or not compared, or an output is wrong.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cases } from './cases.js';
import { formatFigures, formatHeadline, formatTable, judge, judgeFigures } from './report.js';
import { runRounds } from './rounds.js';

const USAGE = `Usage: npm run bench -- [CASE]... [--rounds N] [--scale X] [--streaming-jar JAR]

  --rounds N           how often each command runs (default: 3); a case of memory alone runs once
  --scale X            multiplies the size of the inputs (default: 1)
  --streaming-jar JAR  Apache's hadoop-streaming.jar, without which streaming-hadoop is not compared

Cases (default: all):
${Object.entries(cases)
  .map(([name, { about }]) => `  ${name.padEnd(18)}${about}`)
  .join('\n')}`;

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      rounds: { type: 'string', default: '3' },
      scale: { type: 'string', default: '1' },
      'streaming-jar': { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
  const unknown = positionals.find((name) => !Object.hasOwn(cases, name));
  if (unknown !== undefined) throw new Error(`There is no case "${unknown}".\n\n${USAGE}`);
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a count above 0.');
  if (!Number.isFinite(scale) || scale <= 0) throw new Error('--scale takes a number above 0.');
  const streamingJar = values['streaming-jar'];
  if (streamingJar !== undefined && !existsSync(streamingJar))
    throw new Error(`There is no Streaming jar at ${streamingJar}.`);
  const names = positionals.length > 0 ? [...new Set(positionals)] : Object.keys(cases);
  return { names, rounds, scale, streamingJar, help: values.help };
}

async function runCase(name, { rounds, scale, streamingJar }, folder, signal) {
  mkdirSync(folder);
  if (cases[name].figures) {
    return judgeFigures(name, await cases[name].figures({ scale, rounds, folder, signal }));
  }
  const contenders = await cases[name].contenders({ scale, folder, streamingJar });
  const results = await runRounds(contenders, {
    rounds: contenders.length > 1 ? rounds : 1,
    folder,
    onRun(round, runner, { wallSeconds }) {
      signal.throwIfAborted();
      console.error(`${name}, round ${round}: ${runner} took ${wallSeconds.toFixed(2)} s`);
    },
  });
  return judge(name, cases[name], results);
}

async function main(signal) {
  const options = readOptions();
  if (options.help) return console.log(USAGE);
  const root = mkdtempSync(join(tmpdir(), 'howdah-bench-'));
  const rows = [];
  try {
    for (const name of options.names) {
      rows.push(...(await runCase(name, options, join(root, name), signal)));
    }
  } finally {
    rmSync(root, { recursive: true, force: true });
    // The cases that did finish took minutes, and are worth having even if a later one fails.
    const [timed, figures] = [rows.filter((row) => row.runner), rows.filter((row) => !row.runner)];
    if (rows.length > 0) console.log(`\n${describeRun(options)}`);
    if (timed.length > 0) console.log(`\n${formatTable(timed)}`);
    if (figures.length > 0) console.log(`\n${formatFigures(figures)}`);
    const headline = formatHeadline(timed);
    if (headline) console.log(`\n${headline}`);
  }
  if (rows.some(({ isMet }) => isMet === false)) process.exitCode = 1;
}

function describeRun({ rounds, scale }) {
  const machine = `${availableParallelism()} cores, ${process.platform} ${process.arch}`;
  return `${machine}, Node ${process.versions.node}; ${rounds} round(s) at scale ${scale}`;
}

// Ctrl-C reaches the running command too. This process stays until that has ended, to clean up.
const interrupt = new AbortController();
process.on('SIGINT', () => interrupt.abort());
await main(interrupt.signal).catch((error) => {
  console.error(interrupt.signal.aborted ? 'Interrupted.' : error.message);
  process.exitCode = 1;
});
