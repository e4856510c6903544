/*
 * Hadoop's command lines fit no option library: a verb begins with a dash, flags such as -skipTrash
 * have only one, and `-chmod -w` is a mode.
 */
import { HowdahError } from '@howdah/contracts';
import { likelyMeant } from '../spelling.js';
import type { Session, Tool } from './session.js';

/** A verb's arguments, sorted into flags and operands. */
export interface VerbArguments {
  /** Whether any of these flags is there. */
  readonly has: (...flags: readonly string[]) => boolean;
  /** The other words, in order. */
  readonly operands: readonly string[];
}

/** The flags and operands that a verb accepts. */
export interface Syntax {
  /** Its flags, with a space between them. */
  readonly flags?: string;
  /** Its operands: `<needed>`, `[optional]`, and `...` after one that may be repeated. */
  readonly takes?: string;
  /** The operands that begin with a dash. */
  readonly dashed?: RegExp;
}

/** One of the things that `fs` or `dfsadmin` can do. */
export interface Verb extends Syntax {
  /** What it does, as the help says it. */
  readonly does: string;
  run(session: Session, given: VerbArguments): Promise<void>;
}

/** Verbs by name, such as `-ls`. */
export type Verbs = Readonly<Record<string, Verb>>;

/** Whether a word asks for help. */
export function isHelp(word: string | undefined): boolean {
  return ['-help', '--help', '-h', '-usage'].includes(word ?? '');
}

/** The error for a wrong command line. */
export function usageError(problem: string): HowdahError {
  return new HowdahError('INVALID_ARGUMENT', problem);
}

/** Such as `-rm [-f] [-r] <path>...`. */
export function usageOf(name: string, { flags, takes }: Syntax): string {
  const optional = flags?.split(' ').map((flag) => `[${flag}]`) ?? [];
  return [name, ...optional, takes].filter(Boolean).join(' ');
}

/**
 * Sorts words into flags and operands. `-rf` is `-r -f`, and all after `--` are operands.
 * @throws `INVALID_ARGUMENT`
 */
export function parseWords(name: string, syntax: Syntax, words: readonly string[]): VerbArguments {
  const { takes = '', dashed } = syntax;
  const known = syntax.flags?.split(' ') ?? [];
  const usage = `Usage: howdah ${usageOf(name, syntax)}`;
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const flags: string[] = [];
  const operands: string[] = [];
  for (const word of words.slice(0, end)) {
    const letters = [...word.slice(1)].map((letter) => `-${letter}`);
    if (!/^-./s.test(word) || dashed?.test(word)) operands.push(word);
    else if (known.includes(word)) flags.push(word);
    else if (letters.every((flag) => known.includes(flag))) flags.push(...letters);
    else throw usageError(`There is no flag ${word}. If it is a name, write ./${word}\n${usage}`);
  }
  const all = operands.concat(words.slice(end + 1));
  const wanted = takes.split(' ').filter(Boolean);
  if (all.length < wanted.filter((operand) => !operand.startsWith('[')).length) {
    throw usageError(`Too few arguments.\n${usage}`);
  }
  if (all.length > wanted.length && !takes.includes('...')) {
    throw usageError(`Too many arguments.\n${usage}`);
  }
  return { has: (...asked) => asked.some((flag) => flags.includes(flag)), operands: all };
}

/** A tool whose first word is one of `verbs`. `notes` end its help. */
export function toolOf(name: string, verbs: Verbs, notes: readonly string[]): Tool {
  const names = Object.keys(verbs);
  const helpOn = (word: string): string[] => [
    `  ${usageOf(word, verbs[word]!)}`,
    `      ${verbs[word]!.does}`,
  ];
  const heading = `Usage: howdah ${name} [-D key=value]... <verb> [--cluster <dir>]`;
  const help = [heading, '', ...names.flatMap(helpOn), '', ...notes];

  function known(word: string): string {
    if (names.includes(word)) return word;
    const meant = likelyMeant(word, names);
    const hint = meant ? `Did you mean ${meant}?` : `See howdah ${name} -help.`;
    throw usageError(`There is no verb ${word}. ${hint}`);
  }

  return {
    name,
    async run(session, [word, ...rest]) {
      if (word === undefined) throw usageError(`Name a verb.\n${help.join('\n')}`);
      if (isHelp(word)) {
        const asked = rest.flatMap((verb) => helpOn(known(verb.replace(/^-?/, '-'))));
        return session.out.print(...(asked.length > 0 ? asked : help));
      }
      const verb = verbs[known(word)]!;
      if (rest[0] === '--help' || rest[0] === '-help') return session.out.print(...helpOn(word));
      session.label = word.slice(1);
      await verb.run(session, parseWords(`${name} ${word}`, verb, rest));
    },
  };
}
