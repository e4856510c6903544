import { HowdahError } from '@howdah/contracts';
import { localityExperiment, stragglerExperiment } from '@howdah/simulator';
import { localityReport } from './locality.js';
import type { ExperimentName } from '../catalog.js';
import type { ExperimentReport } from './report.js';
import { stragglerReport } from './stragglers.js';

/**
 * Runs an experiment on 100 simulated nodes, and makes its tables and its plot. The same seed always
 * gives the same report. It keeps one core busy for tens of seconds.
 *
 * @example
 * ```ts
 * const { text, svg } = await runExperiment('stragglers', 1);
 * console.log(text);
 * await writeFile('stragglers.svg', svg);
 * ```
 *
 * @see [Experiments](manual:experiments)
 */
export async function runExperiment(name: ExperimentName, seed = 1): Promise<ExperimentReport> {
  if (name === 'locality') return localityReport(await localityExperiment(seed));
  if (name === 'stragglers') return stragglerReport(await stragglerExperiment(seed));
  const problem = `There is no experiment "${String(name)}". Use locality or stragglers.`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}
