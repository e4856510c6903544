import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { PLOT_CLASS, runExperiment, type ExperimentName } from '@howdah/course';
import { holdsOtherData } from '../other-data.js';

/** The options of `howdah experiment`. */
export interface ExperimentFlags {
  readonly seed: number;
  readonly out?: string;
  readonly json?: boolean;
}

/** Runs `howdah experiment`. */
export async function experiment(name: ExperimentName, flags: ExperimentFlags): Promise<void> {
  const { seed, json, out = `${name}-${seed}.svg` } = flags;
  if (!/\.svg$/i.test(out)) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `The plot is SVG. Give --out a name that ends in .svg, not "${out}".`,
    );
  }
  if (holdsOtherData(out, new RegExp(`"${PLOT_CLASS}"`))) {
    const problem = `${out} exists, and is not an experiment's plot. Give --out a new name.`;
    throw new HowdahError('ALREADY_EXISTS', problem);
  }
  await mkdir(dirname(out), { recursive: true });
  process.stderr.write('Simulating...\n');
  const { result, text, svg, problem } = await runExperiment(name, seed);
  process.stdout.write(
    `${json ? JSON.stringify({ version: 1, experiment: name, ...result }) : text}\n`,
  );
  await writeFile(out, svg);
  process.stderr.write(`The plot is in ${out}.\n`);
  if (problem) throw new HowdahError('INVALID_ARGUMENT', problem);
}
