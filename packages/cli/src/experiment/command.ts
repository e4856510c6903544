import { Argument, type Command } from 'commander';
import { wholeNumber } from '../options.js';

const NAMES = ['locality', 'stragglers'] as const;

/** The name of an experiment. */
export type ExperimentName = (typeof NAMES)[number];

/** The options of `howdah experiment`. */
export interface ExperimentFlags {
  /** Fixes all that happens. */
  readonly seed: number;
  /** Where to write the plot. */
  readonly out?: string;
  /** Whether to print JSON in place of the tables. */
  readonly json?: boolean;
}

const HELP = `
Experiments:
  locality     locality and response time under FIFO, fair sharing, and delay scheduling
  stragglers   a job's time when a few nodes are slow, with and without speculation`;

/** Adds `howdah experiment`. */
export function addExperimentCommand(program: Command): void {
  program
    .command('experiment')
    .summary('compare schedulers, or speculation, on 100 simulated nodes')
    .description('Runs the real daemons on 100 simulated nodes, prints a table and draws a plot.')
    .addArgument(new Argument('<name>', 'which experiment').choices(NAMES))
    .option('--seed <number>', 'fixes all that happens', wholeNumber, 1)
    .option('--out <file.svg>', 'where to write the plot (default: NAME-SEED.svg)')
    .option('--json', 'print the results as one JSON object')
    .addHelpText('after', HELP)
    .action(async (name: ExperimentName, flags: ExperimentFlags) => {
      const { runExperiment } = await import('./experiment.js');
      await runExperiment(name, flags);
    });
}
