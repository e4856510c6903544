/* Which of the files that a command names are run as code. All others are data. */
import { basename } from 'node:path';
import { INTERPRETER } from './program.js';

const SHELL = /^(ba|da|k|z)?sh$/;
/** These take their script after `-f`, and any other file is their input. */
const FILTER = /^([gmn]?awk|g?sed)$/;
/** Words that come before a program's name. */
const PREFIX =
  /^(\w+=.*|-.*|[\d.]+[smh]?|[!{]|if|then|else|elif|while|until|do|exec|env|time|nice|nohup|timeout|stdbuf|command)$/s;
/** The option that gives an interpreter its code, so that no script follows. */
const INLINE_CODE = /^(-[a-z]*[ceEm]|--eval|--print)$/;
/** An interpreter's options that take the next word. */
const WITH_VALUE = /^(-[WXIr]|[-+][a-z]*o|--require)$/;
/** A word of a shell's command, or what ends the command. */
const TOKEN = /#[^\n]*|(?:[^\s'"|&;()`<>\\]|\\.|'[^']*'|"[^"]*")+|[|&;()`\n]|[<>]+&?/gs;

/** A file that is run. */
export interface NamedScript {
  /** The word that names it. */
  readonly name: string;
  /** The name of the program that it is handed to; none if it is run by its own `#!` line. */
  readonly interpreter?: string;
}

/** The program of a command, its script, and those of the commands that it hands to a shell. */
export function scriptsNamed(words: readonly string[]): NamedScript[] {
  const start = words.findIndex((word) => !PREFIX.test(basename(word)) && !/^\w+=/.test(word));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (program === undefined) return [];
  if (program === '.' || program === 'source') return scriptsNamed(['sh', ...args.slice(0, 1)]);
  const interpreter = basename(program);
  const scripts: NamedScript[] = [{ name: program }];
  if (FILTER.test(interpreter)) {
    const names = args.flatMap((word, i) =>
      /^-[nEr]*f$/.test(args[i - 1] ?? '') ? word : (/^(?:-f|--file=)(.+)/.exec(word)?.[1] ?? []),
    );
    return [...scripts, ...names.map((name) => ({ name, interpreter }))];
  }
  if (!INTERPRETER.test(interpreter) && !isShell(interpreter)) return scripts;
  const at = args.findIndex(
    (word, i) => !/^[-+]/.test(word) && !WITH_VALUE.test(args[i - 1] ?? ''),
  );
  if (at < 0) return scripts;
  const options = args.slice(0, at);
  if (isShell(interpreter) && options.some((word) => /^-[a-z]*c/.test(word))) {
    return [...scripts, ...scriptsNamedInShell(args[at]!)];
  }
  if (/^(python|pypy)/.test(interpreter) && options.at(-1) === '-m') {
    return [...scripts, { name: `${args[at]!.replaceAll('.', '/')}.py`, interpreter }];
  }
  const isInline = !isShell(interpreter) && options.some((word) => INLINE_CODE.test(word));
  return isInline ? scripts : [...scripts, { name: args[at]!, interpreter }];
}

/**
 * The same for each command in a shell's code.
 * @param folder - The script's own. A path that starts with `$(dirname ...)` or a variable is looked
 *   for there, since that is how scripts find the files beside them.
 */
export function scriptsNamedInShell(code: string, folder = '.'): NamedScript[] {
  const plain = code
    .replaceAll('\\\n', ' ')
    .replace(/\$\(dirname [^)]*\)|`dirname [^`]*`/g, '$DIR');
  const substituted = [...plain.matchAll(/\$\(([^()]*)\)/g)].map(([, inner]) => inner);
  const commands: string[][] = [[]];
  let isRedirected = false;
  for (const [token] of [plain, ...substituted].join('\n').matchAll(TOKEN)) {
    if (/^[|&;()`\n]$/.test(token)) commands.push([]);
    else if (!isRedirected && !/^[<>#]/.test(token)) commands.at(-1)!.push(unquote(token));
    isRedirected = /^[<>]/.test(token);
  }
  return commands.flatMap(scriptsNamed).map((script) => ({
    ...script,
    name: script.name.replace(/^\$(\w+|\{.*?\})(?=\/)/, () => folder),
  }));
}

/** Whether a file is a shell script. A file with no `#!` line counts as one. */
export function isShellCode(code: string, { interpreter }: NamedScript): boolean {
  if (interpreter !== undefined) return isShell(interpreter);
  const [, firstLine] = /^\uFEFF?#!(.*)/.exec(code) ?? [];
  return firstLine?.split(/\s+/).some((word) => isShell(basename(word))) ?? true;
}

function isShell(name: string): boolean {
  return SHELL.test(name);
}

function unquote(word: string): string {
  return word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2');
}
