import type { Command } from 'commander';
import { clusterOption, requireCluster, type ClusterChoice } from '../cluster-option.js';
import { likelyMeant } from '../spelling.js';
import { JOB_FLAGS, matchArguments, QUEUE_FLAGS, type Flag } from './flags.js';
import type { Actions } from './perform.js';

/** Adds `howdah job` and `howdah queue`. */
export function addJobCommands(program: Command): void {
  const job = program.command('job').description("inspect and control a cluster's jobs");
  addFlags(job, JOB_FLAGS, async () => (await import('./job.js')).jobActions);
  const queue = program.command('queue').description("inspect a cluster's queues");
  addFlags(queue, QUEUE_FLAGS, async () => (await import('./queue.js')).queueActions);
}

function addFlags<Name extends string>(
  command: Command,
  flags: Readonly<Record<Name, Flag>>,
  loadActions: () => Promise<Actions<Name>>,
): void {
  const names = Object.keys(flags) as Name[];
  const usageOf = (name: Name): string => [name, ...flags[name].takes].join(' ');
  const help = names.map((name) => `  ${usageOf(name)}\n      ${flags[name].does}`).join('\n');
  command
    .usage('<flag> [arguments] [--cluster <dir>]')
    .argument('[flags...]')
    .addOption(clusterOption())
    .allowUnknownOption()
    .addHelpText('after', `\nFlags:\n${help}`)
    .action(async ([word, ...given]: string[], options: ClusterChoice) => {
      if (word === undefined || word === '-help') return command.help({ error: !word });
      const name = names.find((known) => known === word);
      if (!name) return command.error(`error: ${explainUnknown(command, word, names)}`);
      const args = matchArguments(flags[name], given);
      if (!args)
        return command.error(`error: Write it as: howdah ${command.name()} ${usageOf(name)}`);
      const directory = requireCluster(options);
      const [{ perform }, actions] = await Promise.all([import('./perform.js'), loadActions()]);
      await perform(directory, actions[name], args);
    });
}

function explainUnknown(command: Command, word: string, names: readonly string[]): string {
  if (word === '-submit') {
    return 'Howdah has no job.xml to submit. Use: howdah run <job file> <input>... <output> --cluster <dir>';
  }
  const meant = likelyMeant(word, names);
  const hint = meant ? `Did you mean ${meant}?` : `See howdah ${command.name()} --help.`;
  return `There is no flag ${word}. ${hint}`;
}
