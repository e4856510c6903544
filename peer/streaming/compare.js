// Runs random Streaming command lines on real Hadoop and on the built command, and prints how they differ.
//
//   node peer/streaming/compare.js hadoop-streaming.jar [SEED] [COUNT]
//
// It exits with 1, and keeps its folder, if a difference is not one that docs/differences.md gives.
import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gunzipSync, inflateSync } from 'node:zlib';
import { SequenceFileReader } from '@howdah/io';
import { seededRandom } from '@howdah/simulator';
import { streamingClassPath } from '../install.js';
import { randomCase } from './cases.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const run = promisify(execFile);
const [jar, seed = '1', count = '300'] = process.argv.slice(2);
if (!jar)
  throw new Error('Give the path of a Streaming jar, and then a seed and a count if wanted.');
const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'howdah-streaming-')));
const options = { cwd: root, env: { ...process.env, LC_ALL: 'C.UTF-8' }, maxBuffer: 1 << 28 };

function chooser() {
  const source = seededRandom(Number(seed));
  const int = (min, max) => min + Math.floor(source.next() * (max - min + 1));
  const pick = (items) => items[int(0, items.length - 1)];
  let last = 0;
  return {
    int,
    pick,
    chance: (probability) => source.next() < probability,
    some: (items, min, max) => Array.from({ length: int(min, max) }, () => pick(items)),
    /** From 1 to 1008, in no order, and with no repeat until all have come. */
    unique: () => (last = ((last || 1) * 11) % 1009),
  };
}

function writeShippedFiles() {
  fs.mkdirSync(join(root, 'lib'));
  fs.copyFileSync(here('typed.py'), join(root, 'lib/typed.py'));
  const script = `mkdir -p d/e; echo data >d/a; tar cf plain.tar d; ln d/a d/e/b; tar czf links.tgz d
    tar cPf absolute.tar "$PWD/d"`;
  execFileSync('sh', ['-ec', script], { cwd: join(root, 'lib') });
}

function wordsOf({ generic, words }, index, side) {
  const all = [...generic, '-input', 'IN', '-output', `${index}/${side}`, ...words];
  return all.map((word) => word.replace(/\bIN\b/g, `${index}/in`).replace('ROOT', root));
}

async function runHadoop(cases) {
  const lines = cases.map((one, index) => wordsOf(one, index, 'hadoop').join('\0'));
  fs.writeFileSync(join(root, 'lines'), lines.join('\n'));
  const java = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', `-Djava.io.tmpdir=${root}/lib`];
  const args = [...java, '-cp', streamingClassPath(jar), here('Lines.java'), 'lines'];
  const { stdout, stderr } = await run('java', args, options);
  fs.writeFileSync(join(root, 'hadoop.log'), stderr);
  return stdout.trim().split('\n').map(Number);
}

async function runHowdah(one, index) {
  const args = [here('../../dist/howdah.js'), 'streaming', ...wordsOf(one, index, 'howdah')];
  const { code = 0, stderr } = await run(process.execPath, args, options).catch((error) => error);
  fs.writeFileSync(join(root, `${index}/howdah.log`), stderr);
  return code;
}

/** A file's lines. Compressors and sync markers differ, so those of a SequenceFile are its records. */
async function linesOf(path) {
  const bytes = fs.readFileSync(path);
  if (bytes.toString('latin1', 0, 4) !== 'SEQ\x06') {
    const unpack = { gz: gunzipSync, deflate: inflateSync }[path.split('.').at(-1)];
    return (unpack?.(bytes) ?? bytes).toString('latin1').split('\n');
  }
  const reader = await SequenceFileReader.open(async function* (at) {
    yield bytes.subarray(at);
  });
  const lines = [`${reader.header.keyClass} ${reader.header.valueClass}`];
  const hex = (data) => Buffer.from(data).toString('hex');
  for await (const records of reader.readSplit(0, bytes.length))
    lines.push(...records.map(({ key, value }) => `${hex(key)}\t${hex(value)}`));
  return lines;
}

async function outputOf(folder) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  const files = names.filter((name) => !name.endsWith('.crc')).sort();
  return Promise.all(files.map(async (name) => [name, await linesOf(join(folder, name))]));
}

/** `same`, the row of docs/differences.md that explains the difference, or `undefined`. */
async function verdictOf({ kind, known }, index, hadoopCode, howdahCode) {
  if (hadoopCode !== 0 && howdahCode !== 0)
    return hadoopCode === howdahCode ? 'same' : 'Exit codes';
  if (hadoopCode !== howdahCode) return known[0];
  const sides = await Promise.all(
    ['hadoop', 'howdah'].map((side) => outputOf(join(root, `${index}/${side}`))),
  );
  const agreeIn = (view) =>
    new Set(sides.map((files) => JSON.stringify(files.map(([name, lines]) => [name, view(lines)]))))
      .size === 1;
  if (agreeIn((lines) => lines)) return 'same';
  // Keys must still come in one order, unless field selection has taken them out of the lines.
  const startsOf = (lines) => kind !== 'fieldSelection' && lines.map((line) => line[0]);
  const isReordered = agreeIn((lines) => [lines.toSorted(), startsOf(lines)]);
  return isReordered && kind !== 'keyFields' ? 'Lines with equal keys' : known[0];
}

writeShippedFiles();
const random = chooser();
const cases = [];
for (let index = 0; index < Number(count); index++) {
  cases.push(await randomCase(random));
  fs.mkdirSync(join(root, `${index}/in`), { recursive: true });
  for (const [name, content] of Object.entries(cases[index].files)) {
    const path = join(root, `${index}/in`, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, content);
  }
}

const hadoopCodes = await runHadoop(cases);
const rows = fs.readFileSync(here('../../docs/differences.md'), 'utf8');
const tally = {};
for (const [index, one] of cases.entries()) {
  const codes = [hadoopCodes[index], await runHowdah(one, index)];
  const verdict = await verdictOf(one, index, ...codes);
  const isExplained = verdict === 'same' || rows.includes(`| ${verdict} `);
  const label = `${isExplained ? verdict : 'UNEXPLAINED'}, exit codes ${codes.join(' and ')}`;
  tally[label] = (tally[label] ?? 0) + 1;
  if (isExplained) continue;
  process.exitCode = 1;
  console.log(`${index} (${codes}): ${JSON.stringify(wordsOf(one, index, 'out'))}`);
}
console.table(tally);
if (process.exitCode) console.log(`The files and logs are in ${root}.`);
else fs.rmSync(root, { recursive: true });
