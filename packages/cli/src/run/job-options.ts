import type { Configuration } from '@howdah/contracts';
import type { Command } from 'commander';
import { commaList, defineOption } from '../options.js';

/** What `run` and `check` alike can give a job, beside its input. */
export interface JobOptions {
  /** Configuration keys. */
  readonly define?: Configuration;
  /** The encoding of text input. */
  readonly encoding?: string;
  /** Files for the distributed cache. */
  readonly files?: readonly string[];
  /** Archives for the distributed cache. */
  readonly archives?: readonly string[];
}

/** Adds the {@link JobOptions} to a command. */
export function addJobOptions(command: Command): Command {
  return command
    .addOption(defineOption())
    .option('--encoding <label>', 'the encoding of text input (default: utf-8)')
    .option('--files <path[#name],...>', 'files that each task finds in its folder', commaList)
    .option(
      '--archives <path[#name],...>',
      'archives that each task finds there unpacked',
      commaList,
    );
}
