import { HowdahError, type JobBundle } from '@howdah/contracts';
import { parse } from 'acorn';
import { transform } from 'sucrase';

const FILE = '/job.ts';
/** One line, which makes the body of a function look like a CommonJS module. */
const PROLOGUE = 'const module = { exports: {} }, exports = module.exports;';
const EPILOGUE =
  'return module.exports === exports && !exports.__esModule ? undefined : ' +
  'module.exports?.__esModule ? exports.default : module.exports;';

/**
 * A job file, in TypeScript or JavaScript, as a bundle whose errors name their line.
 * @throws `INVALID_JOB` if it does not compile.
 */
export function compileJob(source: string): JobBundle {
  try {
    const { code, sourceMap } = transform(source, {
      transforms: ['typescript', 'imports'],
      disableESTransforms: true,
      filePath: FILE,
      sourceMapOptions: { compiledFilename: FILE },
    });
    // Sucrase keeps lines in place but lets some errors through, for which an engine names no line.
    parse(code, { ecmaVersion: 'latest', sourceType: 'module' });
    const mappings = `;${sourceMap!.mappings}`;
    return {
      code: `${PROLOGUE}\n{${code}\n}${EPILOGUE}`,
      sourceMap: JSON.stringify({ ...sourceMap, mappings, sourcesContent: [source] }),
    };
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    const problem = message.replace(/^Error transforming \S+ | \(\d+:\d+\)$/g, '');
    const text =
      loc &&
      source
        .split(/\r\n|\r|\n/)
        [loc.line - 1]?.trim()
        .slice(0, 160);
    const place = loc
      ? `${FILE}:${loc.line}: ${problem}\n    ${loc.line} | ${text ?? ''}`
      : problem;
    throw new HowdahError('INVALID_JOB', `The job file does not compile.\n  ${place}`);
  }
}
