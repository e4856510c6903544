import { InvalidArgumentError, type Command } from 'commander';
import { positiveNumber, wholeNumber } from '../options.js';
import type { SimFlags } from './sim.js';

/** Adds `howdah sim`. */
export function addSimCommand(program: Command): void {
  program
    .command('sim')
    .summary('test the daemons under simulated faults')
    .description(
      'Runs a cluster on a virtual clock. The seed chooses its size, its work and its faults. The same seed gives the same run.',
    )
    .option('--seed <number>', 'the first seed (default: 1)', wholeNumber)
    .option('--runs <count>', 'how many seeds (default: 1 with --seed, else 100)', positiveNumber)
    .option('--faults <number,...>', "keep only these of one seed's faults, or none", numbers)
    .option('--scheduler <module>', 'fifo, fair, capacity, a file or a package (default: by seed)')
    .option(
      '--threads <count>',
      'how many seeds run at once (default: one per core)',
      positiveNumber,
    )
    .option('--timeout <seconds>', 'how much real time one run may take', positiveNumber, 60)
    .option('--trace <file>', 'write the events of the first failure, or else of the first seed')
    .option('--json', 'print the report as one JSON object')
    .action(async (flags: SimFlags) => {
      const { runSim } = await import('./sim.js');
      await runSim(flags);
    });
}

function numbers(text: string): number[] {
  if (text === 'none') return [];
  if (/^\d+(,\d+)*$/.test(text)) return text.split(',').map(Number);
  throw new InvalidArgumentError('Write it as 2,5 or as none.');
}
