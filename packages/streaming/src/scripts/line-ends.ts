/*
 * A script that was saved on Windows has CRLF line ends, and may start with a byte order mark. The
 * system, the shells and awk read both as part of the code. So the attempt gets a copy without them,
 * in place of its link to the script. The user's file stays as it is, and so does every data file.
 */
import { lstatSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { linkEntries } from './caller-files.js';
import {
  isShellCode,
  scriptsNamed,
  scriptsNamedInShell,
  type NamedScript,
} from './named-scripts.js';
import { isFile, startOf, type SearchPlace } from './program.js';

/** In UTF-8, with a character for each byte. */
const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const MAX_SCRIPT_BYTES = 16 * 1024 * 1024;
/** In the working folder, it stands for `/`. */
const ROOT = '.root';

/**
 * Replaces the scripts that `argv` runs, and those that its shell scripts run, where they need it.
 * @param program - The word of `argv` that the user's command began with. Its `#!` line comes before.
 * @returns `argv`, with the copy's path for a script that lies outside `workDirectory`.
 */
export function useLfCopies(
  argv: readonly string[],
  program: string,
  place: SearchPlace,
  workDirectory: string,
): string[] {
  let words = [...argv];
  const scripts = scriptsNamed(argv);
  if (!scripts.some(({ name, interpreter }) => name === program && interpreter)) {
    scripts.push({ name: program, interpreter: program === argv[0] ? 'sh' : 'another' });
  }
  const seen = new Set<string>();
  // A loop over an array also visits what is added meanwhile.
  for (const script of scripts) {
    let path = place.locate(script.name);
    const use = `${script.interpreter} ${path}`;
    const saved = seen.has(use) ? undefined : readScript(path, script);
    if (saved === undefined) continue;
    seen.add(use);
    const code = withLf(saved);
    if (code !== saved && !readsAsSaved(script, saved)) {
      if (!path.startsWith(`${workDirectory}/`)) {
        const copy = (path = join(rootIn(workDirectory), path));
        words = words.map((word) => renamed(word, script.name, copy));
      }
      replaceLink(workDirectory, path, code);
    }
    if (isShellCode(code, script)) {
      scripts.push(...scriptsNamedInShell(Buffer.from(code, 'latin1').toString(), dirname(path)));
    }
  }
  return words;
}

/** A word may be a shell's code, with the name inside. */
function renamed(word: string, name: string, path: string): string {
  if (word === name) return path;
  return word.replace(/[^\s'"|&;()<>]+/g, (part) => (part === name ? path : part));
}

/** A script's text, with a character for each byte; `undefined` if the file is not a script. */
function readScript(path: string, { name, interpreter }: NamedScript): string | undefined {
  // A shell looks for a bare name on the PATH, so a file of that name here is something else.
  if (interpreter === undefined && !name.includes('/')) return undefined;
  try {
    if (!isFile(path) || statSync(path).size > MAX_SCRIPT_BYTES) return undefined;
    if (startOf(path).includes(0)) return undefined;
    const text = readFileSync(path, 'latin1');
    // A name may only seem to start a command, as in a list, so the file must look like one too.
    const isScript = interpreter ?? (text.slice(0, 5).includes('#!') || name.endsWith('.sh'));
    return isScript && !text.includes('\0') ? text : undefined;
  } catch {
    // Whatever runs it will say that it cannot be read.
    return undefined;
  }
}

/** A few CRs in a script with LF line ends are there on purpose. */
function withLf(saved: string): string {
  const text = saved.startsWith(BYTE_ORDER_MARK) ? saved.slice(BYTE_ORDER_MARK.length) : saved;
  const lines = text.split('\n').slice(0, -1);
  const isCrlf = (line: string): boolean => line.endsWith('\r');
  const isWindows = isCrlf(lines[0] ?? text) || lines.filter(isCrlf).length >= lines.length / 2;
  return isWindows ? text.replace(/\r+(?=\n|$)/g, '') : text;
}

/** Python and Node need no copy, and look for modules beside the real file. */
function readsAsSaved({ interpreter = '' }: NamedScript, saved: string): boolean {
  if (interpreter === 'node') return !saved.startsWith(BYTE_ORDER_MARK);
  return /^(python|pypy)/.test(interpreter);
}

function rootIn(workDirectory: string): string {
  const root = join(workDirectory, ROOT);
  if (!lstatSync(root, { throwIfNoEntry: false })) symlinkSync('/', root);
  return root;
}

/** Each link to a folder on the way becomes a folder of links, so nothing is written through one. */
function replaceLink(workDirectory: string, path: string, code: string): void {
  let folder = workDirectory;
  for (const name of relative(workDirectory, dirname(path)).split('/')) {
    folder = join(folder, name);
    if (!lstatSync(folder).isSymbolicLink()) continue;
    const real = realpathSync(folder);
    unlinkSync(folder);
    mkdirSync(folder);
    linkEntries(real, folder);
  }
  unlinkSync(path);
  writeFileSync(path, code, { encoding: 'latin1', flag: 'wx', mode: 0o555 });
}
