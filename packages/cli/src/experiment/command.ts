import { EXPERIMENTS, type ExperimentName } from '@howdah/course/catalog';
import { Argument, type Command } from 'commander';
import { wholeNumber } from '../options.js';
import type { ExperimentFlags } from './experiment.js';

/** Adds `howdah experiment`. */
export function addExperimentCommand(program: Command): void {
  const list = Object.entries(EXPERIMENTS).map(
    ([name, summary]) => `  ${name.padEnd(13)}${summary}`,
  );
  program
    .command('experiment')
    .summary('compare schedulers, or speculation, on 100 simulated nodes')
    .description('Runs the real daemons on 100 simulated nodes, prints a table and draws a plot.')
    .addArgument(new Argument('<name>', 'which experiment').choices(Object.keys(EXPERIMENTS)))
    .option('--seed <number>', 'the same seed gives the same result', wholeNumber, 1)
    .option('--out <file.svg>', 'where to write the plot (default: NAME-SEED.svg)')
    .option('--json', 'print the results as one JSON object')
    .addHelpText('after', `\nExperiments:\n${list.join('\n')}`)
    .action(async (name: ExperimentName, flags: ExperimentFlags) => {
      const { experiment } = await import('./experiment.js');
      await experiment(name, flags);
    });
}
