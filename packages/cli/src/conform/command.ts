import type { PortName, SchedulerProfile } from '@howdah/conformance';
import { Argument, Option, type Command } from 'commander';
import { positiveNumber, wholeNumber } from '../options.js';

/** The options of `howdah conform`. */
export interface ConformFlags {
  /** Chooses the random inputs. */
  readonly seed: number;
  /** A policy to hold a scheduler to as well. */
  readonly profile?: SchedulerProfile;
  /** The only clause to try. */
  readonly only?: string;
  /** Whether a broken `SHOULD` fails the run. */
  readonly strict?: boolean;
  /** How many seconds a trial may take. */
  readonly timeout?: number;
  /** Whether to print JSON in place of the table. */
  readonly json?: boolean;
  /** Where to write JUnit XML. */
  readonly junit?: string;
}

const PORTS: readonly PortName[] = ['transport', 'storage', 'scheduler', 'filesystem', 'launcher'];
const PROFILES: readonly SchedulerProfile[] = ['fifo', 'fair', 'capacity'];

const OURS = `
Ours, by name:
  transport    tcp, inproc
  storage      disk, memory
  scheduler    fifo, fair, capacity
  filesystem   local, hdfs
  launcher     child-process, in-process`;

/** Adds `howdah conform`. */
export function addConformCommand(program: Command): void {
  program
    .command('conform')
    .summary('check an adapter against the spec')
    .description('Tries an adapter against each clause of its port, and then in a whole cluster.')
    .addArgument(new Argument('<port>', 'what the adapter is').choices(PORTS))
    .argument('<module>', 'one of ours by name, a .ts or .js file, or an installed package')
    .option('--seed <number>', 'chooses the random inputs', wholeNumber, 1)
    .addOption(
      new Option('--profile <policy>', 'also hold a scheduler to a policy').choices(PROFILES),
    )
    .option('--only <id>', 'try one clause, such as NET-12')
    .option('--strict', 'fail for a broken SHOULD too')
    .option(
      '--timeout <seconds>',
      'when a trial counts as hanging (default: 20, or more on a busy machine)',
      positiveNumber,
    )
    .option('--json', 'print the results as one JSON object')
    .option('--junit <file>', 'also write them as JUnit XML')
    .addHelpText('after', OURS)
    .action(async (port: PortName, module: string, flags: ConformFlags) => {
      const { runConform } = await import('./conform.js');
      await runConform(port, module, flags);
    });
}
