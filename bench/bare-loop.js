// Runs a job's own functions with no framework: nothing is serialised, sorted or sent.
//
//   node bench/bare-loop.js JOB INPUT OUTPUT
//
// OUTPUT gets one part file, and `cpu-seconds`: the CPU time that was used before it was written.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** As in a map task, the combiner runs when a buffer is full, and at the end of each file. */
const PAIRS_PER_BUFFER = 1_500_000;

const [jobFile, input, output] = process.argv.slice(2);
const { map, combine, reduce } = (await import(pathToFileURL(jobFile))).default;

function add(groups, key, value) {
  const values = groups.get(key);
  if (values) values.push(value);
  else groups.set(key, [value]);
}

function mapFile(path, shuffled) {
  const buffer = new Map();
  let pairs = 0;
  function spill() {
    for (const [key, values] of buffer)
      for (const [, value] of combine(key, values)) add(shuffled, key, value);
    buffer.clear();
  }
  for (const line of readFileSync(path, 'utf8').split('\n')) {
    for (const [key, value] of map(0, line)) {
      add(buffer, key, value);
      if (++pairs % PAIRS_PER_BUFFER === 0) spill();
    }
  }
  spill();
}

const groups = new Map();
for (const name of readdirSync(input)) mapFile(join(input, name), groups);
const results = [];
for (const [key, values] of groups) {
  results.push(...reduce(key, values));
  groups.delete(key);
}
const { user, system } = process.cpuUsage();

mkdirSync(output);
writeFileSync(join(output, 'cpu-seconds'), String((user + system) / 1e6));
const lines = results.map(([key, value]) => `${key}\t${JSON.stringify(value)}\n`);
writeFileSync(join(output, 'part-00000'), lines.join(''));
