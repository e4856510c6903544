import type { LabName } from '../catalog.js';

/** The name of the script that a student runs to grade a lab. */
export const GRADE_SCRIPT = 'grade.mjs';

/**
 * The text of a script that runs `howdah grade` on the script's own folder.
 * @param command - The absolute path of the command's script. By default `howdah` is found on the PATH.
 */
export function gradeScriptOf(name: LabName, command?: string): string {
  return `// Grades the lab in this folder. "node ${GRADE_SCRIPT} --help" lists the options.
import { spawnSync } from 'node:child_process';
${command ? "import { existsSync } from 'node:fs';\n" : ''}
const lab = '${name}';
const args = ['grade', lab, import.meta.dirname, ...process.argv.slice(2)];
${command ? runByPath(command) : RUN_BY_NAME}`;
}

/** The name of the lab that a script from {@link gradeScriptOf} grades. */
export function labOfGradeScript(text: string): string | undefined {
  return /^const lab = '(\w+)'/m.exec(text)?.[1];
}

function runByPath(command: string): string {
  return `const howdah = ${JSON.stringify(command)};

if (!existsSync(howdah)) {
  console.error(\`Howdah is not at \${howdah}. Delete ${GRADE_SCRIPT}, and run "howdah lab \${lab} ." here.\`);
  process.exit(1);
}
process.exitCode = spawnSync(process.execPath, [howdah, ...args], { stdio: 'inherit' }).status ?? 1;
`;
}

const RUN_BY_NAME = `
const { error, status } = spawnSync('howdah', args, { stdio: 'inherit' });
if (error) console.error(\`Cannot run howdah (\${error.code}). Install it: npm install --global howdah\`);
process.exitCode = status ?? 1;
`;
