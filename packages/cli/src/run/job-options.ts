import type { Configuration } from '@howdah/contracts';
import { InvalidArgumentError, type Command } from 'commander';
import { commaList, defineOption } from '../options.js';

/** The options that `run` and `check` both pass to a job. */
export interface JobOptions {
  /** The keys given with `-D`. */
  readonly define?: Configuration;
  /** The encodings of text input, as `howdah.input.encoding` lists them. */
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
    .option(
      '--encoding <[input=]label>',
      'the encoding of text input (default: utf-8), or of one input, file or folder; repeatable',
      addEncoding,
    )
    .option('--files <path[#name],...>', 'files that each task finds in its folder', commaList)
    .option(
      '--archives <path[#name],...>',
      'archives that each task finds there unpacked',
      commaList,
    );
}

/** The label for all input comes first in the list. */
function addEncoding(given: string, earlier: string | undefined): string {
  if (earlier === undefined) return given;
  if (given.includes('=')) return `${earlier},${given}`;
  if (/^[^,]*=/.test(earlier)) return `${given},${earlier}`;
  throw new InvalidArgumentError(
    'All input already has an encoding. For one file, write FILE=LABEL.',
  );
}
