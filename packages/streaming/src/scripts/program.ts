/* Finds the program that a command names, and says what is wrong if it cannot be run. */
import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { HowdahError } from '@howdah/contracts';

/** The programs whose first argument is a script. */
export const INTERPRETER = /^((python|pypy)[\d.]*|(ba|da|z)?sh|perl|ruby|node|php|Rscript)$/;
const NOT_FOR_A_SHELL = /\.(py|pl|rb|[cm]?js|php|r|awk)$/i;
const FIRST_LINE_BYTES = 512;

/** Where a command's files are looked for. */
export interface SearchPlace {
  /** The local path that a name in a command stands for. */
  locate(name: string): string;
  /** The scripts' `PATH`. */
  readonly path: string | undefined;
  /** What to say when a script is not there. */
  readonly remedy: string;
}

/** The words of a command that name its files: the program, and the script of an interpreter. */
export function filesNamed([program = '', script]: readonly string[]): string[] {
  const hasScript = INTERPRETER.test(basename(program)) && script && !script.startsWith('-');
  return hasScript ? [program, script] : [program];
}

/**
 * The program and the arguments that run a command. A script is handed to the interpreter that
 * it names, so it need not be executable.
 * @throws `NOT_FOUND`; `INVALID_JOB` for a script that its interpreter cannot start.
 */
export function resolveProgram(words: readonly string[], place: SearchPlace): string[] {
  const [name = '', script] = filesNamed(words);
  const path = findProgram(name, place);
  if (!path) {
    const where = name.includes('/') ? '' : ', here or on the PATH';
    const remedy =
      alternativeTo(name, place) ?? (INTERPRETER.test(name) ? 'Install it.' : place.remedy);
    throw new HowdahError('NOT_FOUND', `There is no program or script ${name}${where}. ${remedy}`);
  }
  if (script !== undefined) {
    const scriptPath = place.locate(script);
    if (!statOf(scriptPath)) {
      throw new HowdahError('NOT_FOUND', `There is no script ${script}. ${place.remedy}`);
    }
    if (isFile(scriptPath)) firstLineOf(script, scriptPath);
  }
  return [...interpreterFor(name, path, place), path, ...words.slice(1)];
}

/**
 * The words of a script's `#!` line; none for a compiled program.
 * @throws `INVALID_JOB` if the script cannot be started on any machine.
 */
export function shebangOf(name: string, path: string): string[] {
  const line = firstLineOf(name, path);
  if (line.startsWith('#!')) return line.slice(2).trim().split(/\s+/);
  if (NOT_FOR_A_SHELL.test(name)) {
    const remedy = `Add one, such as #!/usr/bin/env python3, or put the interpreter in the command.`;
    throw cannotStart(
      `${name} does not start with a #! line that names its interpreter. ${remedy}`,
    );
  }
  // The shell runs a compiled program, and treats any other file as a shell script.
  return isExecutable(path) || line.includes('\0') ? [] : ['/bin/sh'];
}

/** The file that a program's name stands for: one in the working folder, or else one on the PATH. */
export function findProgram(name: string, place: SearchPlace): string | undefined {
  const local = place.locate(name);
  if (isExecutable(local)) return local;
  return (
    (name.includes('/') ? undefined : onPath(name, place)) ?? (isFile(local) ? local : undefined)
  );
}

function interpreterFor(name: string, path: string, place: SearchPlace): string[] {
  const words = shebangOf(name, path);
  const [first, second = '-'] = words;
  if (first === undefined) return [];
  const usesPath = basename(first) === 'env' && !/^-|=/.test(second);
  const missing = !isExecutable(place.locate(first))
    ? first
    : usesPath &&
      !(second.includes('/') ? findProgram(second, place) : onPath(second, place)) &&
      second;
  if (missing === false) return [place.locate(first), ...words.slice(1)];
  const remedy = alternativeTo(basename(missing), place) ?? 'Install it, or change that line.';
  const problem = `The #! line of ${name} names the interpreter ${missing}, which is not installed.`;
  throw new HowdahError('NOT_FOUND', `${problem} ${remedy}`);
}

function alternativeTo(name: string, place: SearchPlace): string | undefined {
  if (!INTERPRETER.test(name)) return undefined;
  const found = onPath(name, place) ?? onPath(name.replace(/^python.*/, 'python3'), place);
  return found && `There is ${found}: name that instead.`;
}

function onPath(name: string, place: SearchPlace): string | undefined {
  const folders = (place.path ?? '/usr/bin:/bin').split(delimiter);
  return folders.map((folder) => place.locate(join(folder, name))).find(isExecutable);
}

/**
 * A file's first line, without a byte order mark or a line end.
 * @throws `INVALID_JOB` if it is saved in a way that no interpreter reads.
 */
function firstLineOf(name: string, path: string): string {
  const start = startOf(path);
  if (/^(fffe|feff)/.test(start.toString('hex', 0, 2))) {
    throw cannotStart(`${name} is saved as UTF-16. Save it as UTF-8.`);
  }
  const line = new TextDecoder().decode(start).split(/\r*\n/)[0] ?? '';
  if (line.startsWith('#!') && line.trimEnd().includes('\r')) {
    throw cannotStart(`The lines of ${name} end in CR alone. Save it with LF or CRLF line ends.`);
  }
  return line;
}

/** The first bytes of a file: enough for a `#!` line, and to recognise a compiled program. */
export function startOf(path: string): Buffer {
  const start = Buffer.alloc(FIRST_LINE_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

function statOf(path: string): { isFile(): boolean } | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether there is a plain file at `path`. */
export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

function cannotStart(message: string): HowdahError {
  return new HowdahError('INVALID_JOB', message);
}
