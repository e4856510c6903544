import { Argument, type Command } from 'commander';
import type { ConformFlags } from '../conform/command.js';
import { wholeNumber } from '../options.js';
import { LABS, type LabName } from '@howdah/course';

/** The options of `howdah grade`. */
export type GradeFlags = Pick<ConformFlags, 'seed' | 'only' | 'json' | 'junit'>;

const labArgument = (): Argument => new Argument('<name>', 'which lab').choices(Object.keys(LABS));

/** Adds `howdah lab` and `howdah grade`. */
export function addLabCommands(program: Command): void {
  const list = Object.entries(LABS).map(([name, { summary }]) => `  ${name.padEnd(12)}${summary}`);
  program
    .command('lab')
    .summary("write a lab's handout and starter")
    .description("Writes a lab's handout, starter and grading command. It replaces no file.")
    .addArgument(labArgument())
    .argument('<folder>', 'where to work; it is made if it is missing')
    .addHelpText('after', `\nThe labs:\n${list.join('\n')}`)
    .action(async (name: LabName, folder: string) => {
      const { writeLab } = await import('./write.js');
      await writeLab(name, folder);
    });

  program
    .command('grade')
    .summary('grade a lab, clause by clause')
    .description("Tries the work in a lab's folder against each of the lab's clauses.")
    .addArgument(labArgument())
    .argument('<folder>', 'the folder that holds <name>.ts')
    .option('--only <id>', 'try one clause, such as JOB-3')
    .option('--seed <number>', 'chooses the random inputs', wholeNumber, 1)
    .option('--json', 'print the results as one JSON object')
    .option('--junit <file>', 'also write them as JUnit XML')
    .action(async (name: LabName, folder: string, flags: GradeFlags) => {
      const { grade } = await import('./grade.js');
      await grade(name, folder, flags);
    });
}
