import { LABS, type LabName } from '@howdah/course/catalog';
import { Argument, type Command } from 'commander';
import { wholeNumber } from '../options.js';
import type { GradeFlags } from './grade.js';

const labArgument = (): Argument => new Argument('<name>', 'which lab').choices(Object.keys(LABS));

/** Adds `howdah lab` and `howdah grade`. */
export function addLabCommands(program: Command): void {
  const list = Object.entries(LABS).map(([name, { summary }]) => `  ${name.padEnd(12)}${summary}`);
  program
    .command('lab')
    .summary("write a lab's handout and starter")
    .description("Writes a lab's handout, starter and grading command. It replaces no file.")
    .addArgument(labArgument())
    .argument('<folder>', 'where to work; it is created if it is missing')
    .addHelpText('after', `\nThe labs:\n${list.join('\n')}`)
    .action(async (name: LabName, folder: string) => {
      const { runLab } = await import('./write.js');
      await runLab(name, folder);
    });

  program
    .command('grade')
    .summary('grade a lab, clause by clause')
    .description("Checks the work in a lab's folder against each of the lab's clauses.")
    .addArgument(labArgument())
    .argument('<folder>', 'the folder that holds <name>.ts')
    .option('--only <id>', 'check one clause, such as JOB-3')
    .option('--seed <number>', 'chooses the random inputs', wholeNumber, 1)
    .option('--json', 'print the results as one JSON object')
    .option('--junit <file>', 'also write them as JUnit XML')
    .action(async (name: LabName, folder: string, flags: GradeFlags) => {
      const { runGrade } = await import('./grade.js');
      await runGrade(name, folder, flags);
    });
}
