import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import { quoted } from '@howdah/processes';
import type { LabName } from '../catalog.js';
import { PACKAGE_ROOT } from '../package-files.js';
import { editorSettings } from './editor-settings.js';
import { GRADE_SCRIPT, gradeScriptOf, labOfGradeScript } from './grade-script.js';
import { checkLabName } from './lab-name.js';

/** A handout's links start with this path, which leads from its folder to the package's root. */
const PATH_TO_ROOT = '../../../';

/** How the files of a lab start Howdah. */
export interface WriteLabOptions {
  /**
   * The path of the command's script, such as `node_modules/@howdah/cli/dist/howdah.js`.
   * Without it, the handout and `grade.mjs` expect `howdah` on the PATH.
   */
  readonly command?: string;
}

/** One file of a lab's folder. */
export interface LabFile {
  readonly path: string;
  /** False if the file already existed, and was left as it is. */
  readonly isNew: boolean;
}

/**
 * Writes a lab's handout, starter and grading script into `folder`. It creates the folder if it is
 * missing, and never replaces a file.
 *
 * @example
 * ```ts
 * for (const { path } of await writeLab('scheduler', 'my-lab')) console.log(path);
 * ```
 *
 * @throws `ALREADY_EXISTS` if the folder holds another lab.
 * @see [Labs](manual:labs)
 */
export async function writeLab(
  name: LabName,
  folder: string,
  { command }: WriteLabOptions = {},
): Promise<LabFile[]> {
  checkLabName(name);
  // `join` would remove a `..` from the text, which is wrong after a symbolic link.
  const target = folder.includes('..') ? resolveLocalPath(folder) : folder;
  const texts = await textsOf(name, command && resolve(command));
  await mkdir(target, { recursive: true });
  await refuseOtherLab(name, target);
  const files: LabFile[] = [];
  for (const [file, text] of texts) {
    const path = join(target, file);
    files.push({ path, isNew: await writeIfMissing(path, text) });
  }
  return files;
}

/** The text of each of a lab's files, by name. */
async function textsOf(name: LabName, command?: string): Promise<Map<string, string>> {
  const starter = new URL(`labs/${name}/starter/`, PACKAGE_ROOT);
  // A bracket would end a Markdown link.
  const root = PACKAGE_ROOT.href.replaceAll('(', '%28').replaceAll(')', '%29');
  const howdah = command ? `node ${quoted(command)}` : 'howdah';
  const texts = new Map<string, string>();
  for (const file of (await readdir(starter)).sort()) {
    const text = await readFile(new URL(file, starter), 'utf8');
    texts.set(
      file,
      text.replaceAll(PATH_TO_ROOT, () => root).replace(/^howdah(?= )/gm, () => howdah),
    );
  }
  texts.set(GRADE_SCRIPT, gradeScriptOf(name, command));
  return texts.set('tsconfig.json', await editorSettings(name));
}

/** Two labs cannot share a folder, because their handouts and scripts have the same names. */
async function refuseOtherLab(name: LabName, folder: string): Promise<void> {
  const script = await readFile(join(folder, GRADE_SCRIPT), 'utf8').catch(() => '');
  const other = labOfGradeScript(script) ?? name;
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
