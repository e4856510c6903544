import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { localityExperiment, stragglerExperiment } from '@howdah/simulator';
import { holdsOtherData } from '../other-data.js';
import type { ExperimentFlags, ExperimentName } from './command.js';
import { showLocality, showStragglers, type Shown } from '@howdah/course';

const EXPERIMENTS: Readonly<Record<ExperimentName, (seed: number) => Promise<Shown>>> = {
  locality: (seed) => localityExperiment(seed).then(showLocality),
  stragglers: (seed) => stragglerExperiment(seed).then(showStragglers),
};

/** Carries out `howdah experiment`. */
export async function runExperiment(name: ExperimentName, flags: ExperimentFlags): Promise<void> {
  const { seed, json, out = `${name}-${seed}.svg` } = flags;
  if (!/\.svg$/i.test(out)) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `The plot is SVG. Give --out a name that ends in .svg, not "${out}".`,
    );
  }
  if (holdsOtherData(out, /"howdah-plot"/)) {
    const problem = `${out} exists, and is not an experiment's plot. Give --out a new name.`;
    throw new HowdahError('ALREADY_EXISTS', problem);
  }
  await mkdir(dirname(out), { recursive: true });
  process.stderr.write('Simulating...\n');
  const { result, text, svg, problem } = await EXPERIMENTS[name](seed);
  process.stdout.write(
    `${json ? JSON.stringify({ version: 1, experiment: name, ...result }) : text}\n`,
  );
  await writeFile(out, svg);
  process.stderr.write(`The plot is in ${out}.\n`);
  if (problem) throw new HowdahError('INVALID_ARGUMENT', problem);
}
