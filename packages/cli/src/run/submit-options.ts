import type { Command } from 'commander';
import { clusterOption, type ClusterChoice } from '../cluster-option.js';

/** The options of every command that submits a job. */
export interface SubmitOptions extends ClusterChoice {
  /** The transport's name or module. */
  readonly transport?: string;
  /** The storage's name or module. */
  readonly storage?: string;
  /** The scheduler's name or module. */
  readonly scheduler?: string;
  /** A file for the event stream. */
  readonly trace?: string;
  readonly json?: boolean;
  /** The one task to run, in this process. */
  readonly replay?: string;
}

/** Adds the {@link SubmitOptions} to a command. */
export function addSubmitOptions(command: Command): Command {
  return command
    .addOption(clusterOption())
    .option('--transport <module>', 'tcp (default), inproc, or your own')
    .option('--storage <module>', 'disk (default), memory, or your own')
    .option('--scheduler <module>', 'fifo (default), fair, capacity, or your own')
    .option('--trace <file>', 'write every event to a file, as JSON Lines')
    .option('--json', 'print the result as JSON')
    .option(
      '--replay <task>',
      'run only this task, such as m_000003, in this process and without output',
    );
}
