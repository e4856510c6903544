import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { measure } from './measure.js';

/**
 * Runs the contenders in turn, `rounds` times over, so that a slow period on the machine affects them
 * equally. Resolves to `{ name, runs }` for each, and rejects if any output is wrong.
 */
export async function runRounds(contenders, { rounds, folder, onRun }) {
  const results = contenders.map(({ name }) => ({ name, runs: [] }));
  const outputOf = (index) => join(folder, 'round', `output-${index}`);
  const scratch = join(folder, 'round', 'scratch');
  for (let round = 1; round <= rounds; round++) {
    mkdirSync(scratch, { recursive: true });
    for (const [index, { name, command, isRight, cpuSeconds }] of contenders.entries()) {
      const run = await measure(command(outputOf(index), scratch));
      if (isRight && !(await isRight(outputOf(index), outputOf(0)))) {
        throw new Error(`${name}'s output ${index === 0 ? 'is wrong' : "differs from Howdah's"}.`);
      }
      results[index].runs.push({
        ...run,
        ...(cpuSeconds && { cpuSeconds: cpuSeconds(outputOf(index)) }),
      });
      onRun(round, name, run);
    }
    rmSync(join(folder, 'round'), { recursive: true });
  }
  return results;
}
