import type { Command } from 'commander';
import { clusterOption, type ClusterChoice } from '../cluster-option.js';
import { wholeNumber } from '../options.js';

/** The options of `howdah token`. */
export interface TokenCommandOptions extends ClusterChoice {
  /** Whom it acts as. */
  readonly user?: string;
  /** How long it works. */
  readonly hours?: number;
  /** Where to write it for Hadoop. */
  readonly hadoopFile?: string;
  /** Whether to print a link to the pages in place of the token. */
  readonly link?: boolean;
}

/** Adds `howdah token`. */
export function addTokenCommand(program: Command): void {
  program
    .command('token')
    .description("print a token for a cluster's WebHDFS and pages")
    .addOption(clusterOption())
    .option('--user <name>', "whom it acts as (default: the cluster's owner)")
    .option('--hours <count>', 'how long it works (default: 168, a week)', wholeNumber)
    .option('--hadoop-file <file>', 'also write it as a file for HADOOP_TOKEN_FILE_LOCATION')
    .option('--link', 'print a link that opens the pages only, in place of the token')
    .action(async (options: TokenCommandOptions) => (await import('./token.js')).token(options));
}
