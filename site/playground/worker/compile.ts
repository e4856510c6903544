import { HowdahError, type JobBundle } from '@howdah/contracts';
import { API_MODULES } from '@howdah/mr-core/engine';
import * as jobApi from '@howdah/job-api';
import { parse } from 'acorn';
import { transform } from 'sucrase';
import { instrument } from './instrument.js';

/** What the job's file is called in messages. */
export const JOB_FILE = '/job.ts';
// These two wrap a CommonJS module as the body of a function. The first is one line.
const PROLOGUE = 'const module = { exports: {} }, exports = module.exports;';
const EXPORTED =
  'module.exports === exports ? exports.default ?? (exports.flow && { flow: exports.flow }) : module.exports';

const MISPLACED_YIELD =
  'Only a generator, such as *map(), can yield, and not a callback inside it. Add the star, or use for...of in place of forEach.';

/** How a student's file is compiled. */
export interface CompileOptions {
  /** Its name in messages. */
  readonly file: string;
  /** What it can import from `howdah`. */
  readonly api: object;
  /** The global variable that holds its `Guard`, if it has one. */
  readonly guard?: string;
  /** Statements, on one line, that run first. The file sees their variables. */
  readonly prelude?: string;
}

/** {@link compile} for a job file. */
export function compileJob(source: string, options: Partial<CompileOptions> = {}): JobBundle {
  return compile(source, { file: JOB_FILE, api: jobApi, ...options });
}

/**
 * A file, in TypeScript or JavaScript, as a bundle whose errors name their line.
 * @throws `INVALID_JOB` if it does not compile.
 */
export function compile(
  source: string,
  { file, api, guard, prelude = '' }: CompileOptions,
): JobBundle {
  const options = { disableESTransforms: true, filePath: file };
  try {
    check(transform(source, { ...options, transforms: ['typescript'] }).code, api);
    const { code, sourceMap } = transform(source, {
      ...options,
      transforms: ['typescript', 'imports'],
      sourceMapOptions: { compiledFilename: file },
    });
    const mappings = `;${sourceMap!.mappings}`;
    return {
      code: `${PROLOGUE} ${prelude} {\n${guard ? instrument(code, guard) : code}\n} return ${EXPORTED};`,
      sourceMap: JSON.stringify({ ...sourceMap, mappings, sourcesContent: [source] }),
    };
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    const problem = message
      .replace(/^Error transforming \S+ | \(\d+:\d+\)$/g, '')
      .replace("The keyword 'yield' is reserved", MISPLACED_YIELD);
    const lines = source.split(/\r\n|\r|\n/);
    const text = loc && lines[loc.line - 1]?.trim().slice(0, 160);
    const place = loc
      ? `${file}:${loc.line}: ${problem}\n    ${loc.line} | ${text ?? ''}`
      : problem;
    throw new HowdahError(
      'INVALID_JOB',
      `The ${file.slice(1, -'.ts'.length)} file does not compile.\n  ${place}`,
    );
  }
}

/** Finds what Sucrase, which keeps lines in place, lets through: early errors and bad imports. */
function check(code: string, api: object): void {
  const { body } = parse(code, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
  for (const statement of body) {
    if (statement.type !== 'ImportDeclaration') continue;
    const refuse = (problem: string, { loc }: Pick<typeof statement, 'loc'>): never => {
      throw Object.assign(new SyntaxError(problem), { loc: loc!.start });
    };
    const from = String(statement.source.value);
    if (!API_MODULES.includes(from)) {
      refuse(`In the playground a file can import "howdah" only, not "${from}".`, statement);
    }
    for (const specifier of statement.specifiers) {
      if (specifier.type !== 'ImportSpecifier' || specifier.imported.type !== 'Identifier')
        continue;
      const { name } = specifier.imported;
      if (!(name in api)) refuse(`"${from}" has no "${name}" to import here.`, specifier);
    }
  }
}
