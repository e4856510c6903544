import type { Configuration } from '@howdah/contracts';
import { examples } from '@howdah/jobs';
import type { Command } from 'commander';
import { defineOption, wholeNumber } from '../options.js';

/** The options of `howdah run`. */
export interface RunOptions {
  /** How many reduce tasks. */
  readonly reducers?: number;
  /** Configuration keys. */
  readonly define?: Configuration;
  /** The encoding of text input. */
  readonly encoding?: string;
  /** The transport's name or module. */
  readonly transport?: string;
  /** The storage's name or module. */
  readonly storage?: string;
  /** The scheduler's name or module. */
  readonly scheduler?: string;
  /** A file for the event stream. */
  readonly trace?: string;
  /** Whether to print the result as JSON. */
  readonly json?: boolean;
}

/** Adds `howdah run`. */
export function addRunCommand(program: Command): void {
  const listed = Object.entries(examples).map(([name, what]) => `  ${name.padEnd(12)}${what}`);
  program
    .command('run')
    .summary('run a MapReduce job')
    .description('Runs a job on a cluster that lives as long as the command.')
    .usage('<example | job file> <input>... <output> [options]')
    .argument('<job>', 'an example, or a .ts, .js or .mjs file')
    .argument('<paths...>', 'input files, folders and globs, then a new folder for the output')
    .option('--reducers <count>', 'how many reduce tasks; 0 for a map-only job', wholeNumber)
    .addOption(defineOption())
    .option('--encoding <label>', 'the encoding of text input (default: utf-8)')
    .option('--transport <module>', 'tcp (default), inproc, or your own')
    .option('--storage <module>', 'disk (default), memory, or your own')
    .option('--scheduler <module>', 'fifo (default), or your own')
    .option('--trace <file>', 'write every event to a file, as JSON Lines')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', `\nExamples:\n${listed.join('\n')}`)
    .action(async (job: string, paths: string[], options: RunOptions) => {
      const { run } = await import('./run.js');
      await run(job, paths, options);
    });
}
