import { HowdahError, type JobBundle } from '@howdah/contracts';
import { API_MODULES } from '@howdah/mr-core/engine';
import * as api from '@howdah/job-api';
import { parse } from 'acorn';
import { transform } from 'sucrase';

const FILE = '/job.ts';
const OPTIONS = { disableESTransforms: true, filePath: FILE };
// These two wrap a CommonJS module as the body of a function. The first is one line.
const PROLOGUE = 'const module = { exports: {} }, exports = module.exports;';
const EPILOGUE = 'return module.exports === exports ? exports.default : module.exports;';

/**
 * A job file, in TypeScript or JavaScript, as a bundle whose errors name their line.
 * @throws `INVALID_JOB` if it does not compile.
 */
export function compileJob(source: string): JobBundle {
  try {
    check(transform(source, { ...OPTIONS, transforms: ['typescript'] }).code);
    const { code, sourceMap } = transform(source, {
      ...OPTIONS,
      transforms: ['typescript', 'imports'],
      sourceMapOptions: { compiledFilename: FILE },
    });
    const mappings = `;${sourceMap!.mappings}`;
    return {
      code: `${PROLOGUE} {\n${code}\n} ${EPILOGUE}`,
      sourceMap: JSON.stringify({ ...sourceMap, mappings, sourcesContent: [source] }),
    };
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    const problem = message.replace(/^Error transforming \S+ | \(\d+:\d+\)$/g, '');
    const lines = source.split(/\r\n|\r|\n/);
    const text = loc && lines[loc.line - 1]?.trim().slice(0, 160);
    const place = loc
      ? `${FILE}:${loc.line}: ${problem}\n    ${loc.line} | ${text ?? ''}`
      : problem;
    throw new HowdahError('INVALID_JOB', `The job file does not compile.\n  ${place}`);
  }
}

/** Finds what Sucrase, which keeps lines in place, lets through: early errors and bad imports. */
function check(code: string): void {
  const { body } = parse(code, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
  for (const statement of body) {
    if (statement.type !== 'ImportDeclaration') continue;
    const refuse = (problem: string, { loc }: Pick<typeof statement, 'loc'>): never => {
      throw Object.assign(new SyntaxError(problem), { loc: loc!.start });
    };
    const from = String(statement.source.value);
    if (!API_MODULES.includes(from)) {
      refuse(`In the playground a job can import "howdah" only, not "${from}".`, statement);
    }
    for (const specifier of statement.specifiers) {
      if (specifier.type !== 'ImportSpecifier' || specifier.imported.type !== 'Identifier')
        continue;
      const { name } = specifier.imported;
      if (!(name in api)) refuse(`"${from}" has no "${name}" for a job to import.`, specifier);
    }
  }
}
