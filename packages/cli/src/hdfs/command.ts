import type { Configuration } from '@howdah/contracts';
import { CommanderError, type Command } from 'commander';
import { clusterOption, type ClusterChoice } from '../cluster-option.js';
import { defineOption } from '../options.js';
import type { Tool } from './session.js';

/** Adds `howdah fs`, `fsck`, `dfsadmin` and `balancer`. */
export function addHdfsCommands(program: Command): void {
  const add = (name: string, description: string, load: () => Promise<Tool>): Command =>
    program
      .command(name)
      .description(description)
      .usage('[-D key=value]... <flags> [--cluster <dir>]')
      .argument('[flags...]')
      .addOption(defineOption())
      .addOption(clusterOption())
      .allowUnknownOption()
      // Here -h means human-readable sizes.
      .helpOption(false)
      .addHelpText('after', `\nFor its flags, see: howdah ${name} -help`)
      .action(async (words: string[], options: ClusterChoice & { define?: Configuration }) => {
        const [{ perform }, tool] = await Promise.all([import('./perform.js'), load()]);
        const exitCode = await perform(tool, words, options);
        if (exitCode !== 0) throw new CommanderError(exitCode, 'howdah.failed', `${name} failed`);
      });

  add('fs', 'list, copy and change files', async () => (await import('./fs/fs.js')).fs).alias(
    'dfs',
  );
  add('fsck', "check HDFS's blocks", async () => (await import('./admin/fsck.js')).fsckTool);
  add(
    'dfsadmin',
    'inspect and manage HDFS',
    async () => (await import('./admin/dfsadmin.js')).dfsadmin,
  );
  add(
    'balancer',
    'balance disk use across the DataNodes',
    async () => (await import('./admin/balancer.js')).balancer,
  );
}
