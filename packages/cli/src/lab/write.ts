import { writeLab, type LabName } from '@howdah/course';
import { print } from '../conform/output.js';
import { COMMAND_PROGRAM } from '../programs.js';

/** Runs `howdah lab`. */
export async function runLab(name: LabName, folder: string): Promise<void> {
  const files = await writeLab(name, folder, { command: COMMAND_PROGRAM });
  for (const { path, isNew } of files) print(`${isNew ? 'wrote' : 'kept '} ${path}`);
  print('\nRead README.md there, and run "node grade.mjs" in that folder.');
}
