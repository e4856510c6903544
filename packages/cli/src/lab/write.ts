import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HowdahError } from '@howdah/contracts';
import { quoted } from '@howdah/processes';
import { resolveLocalPath } from '@howdah/fs-local';
import { printable } from '../printable.js';
import { PACKAGE_ROOT, type LabName } from '@howdah/course';

/** How a starter's links reach the package's root, from where the starter is kept. */
const WAY_TO_ROOT = '../../../';
const GRADER = 'grade.mjs';

const pathOf = (name: string): string => fileURLToPath(new URL(name, PACKAGE_ROOT));

/** Carries out `howdah lab`: writes whichever of the lab's files the folder lacks. */
export async function writeLab(name: LabName, given: string): Promise<void> {
  // `join` would fold a `..` away, though it may follow a link.
  const folder = given.includes('..') ? resolveLocalPath(given) : given;
  const files = await filesOf(name);
  await mkdir(folder, { recursive: true });
  await refuseOtherLab(name, folder);
  for (const [file, text] of files) {
    const path = join(folder, file);
    const verb = (await writeIfMissing(path, text)) ? 'wrote' : 'kept ';
    process.stdout.write(`${verb} ${printable(path)}\n`);
  }
  process.stdout.write(`\nRead README.md there, and run "node ${GRADER}" in that folder.\n`);
}

async function filesOf(name: LabName): Promise<Map<string, string>> {
  const starter = pathOf(`labs/${name}/starter`);
  // A bracket would end a Markdown link.
  const root = PACKAGE_ROOT.href.replaceAll('(', '%28').replaceAll(')', '%29');
  // So that a handout's commands work where `howdah` is not on the PATH.
  const command = `node ${quoted(pathOf('dist/howdah.js'))}`;
  const files = new Map<string, string>();
  for (const file of (await readdir(starter)).sort()) {
    const text = await readFile(join(starter, file), 'utf8');
    files.set(
      file,
      text
        .split(WAY_TO_ROOT)
        .join(root)
        .replace(/^howdah(?= )/gm, () => command),
    );
  }
  return files.set(GRADER, graderOf(name)).set('tsconfig.json', editorSettings());
}

/** Two labs in one folder would have one handout and one grader between them. */
async function refuseOtherLab(name: LabName, folder: string): Promise<void> {
  const grader = await readFile(join(folder, GRADER), 'utf8').catch(() => '');
  const [, other = name] = /^const lab = '(\w+)'/m.exec(grader) ?? [];
  if (other === name) return;
  const problem = `${folder} holds the ${other} lab. Give the ${name} lab a folder of its own.`;
  throw new HowdahError('ALREADY_EXISTS', problem);
}

async function writeIfMissing(path: string, text: string): Promise<boolean> {
  try {
    await writeFile(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** A script that finds this very Howdah, which need not be installed near the lab or on the PATH. */
function graderOf(name: LabName): string {
  return `// Grades the lab in this folder. "node ${GRADER} --help" lists the options.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const lab = '${name}';
const howdah = ${JSON.stringify(pathOf('dist/howdah.js'))};

if (!existsSync(howdah)) {
  console.error(\`Howdah is not at \${howdah}. Delete ${GRADER}, and run "howdah lab \${lab} ." here.\`);
  process.exit(1);
}
const args = [howdah, 'grade', lab, import.meta.dirname, ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
`;
}

/** Lets an editor find Howdah's types. Grading does not need them. */
function editorSettings(): string {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: 'es2023',
    module: 'preserve',
    paths: { howdah: [pathOf('dist/index.d.ts')] },
  };
  return `${JSON.stringify({ compilerOptions }, null, 2)}\n`;
}
