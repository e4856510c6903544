import { HowdahError, type ErrorCode } from '@howdah/contracts';
import type { BuildFailure, BuildOptions, Message, OutputFile } from 'esbuild';

const MAX_ERRORS_SHOWN = 3;

/**
 * Bundles a user's module in memory, as ESM for Node.
 * @param what - Names it in the error, such as `The job file`.
 */
export async function compile(
  what: string,
  code: ErrorCode,
  options: BuildOptions,
): Promise<OutputFile[]> {
  // Task processes never bundle, and should not pay for loading the bundler.
  const { build } = await import('esbuild');
  try {
    const { outputFiles } = await build({
      bundle: true,
      format: 'esm',
      platform: 'node',
      target: `node${process.versions.node}`,
      logLevel: 'silent',
      ...options,
      write: false,
    });
    return outputFiles;
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const shown = errors.slice(0, MAX_ERRORS_SHOWN).flatMap(describe);
    throw new HowdahError(code, `${what} does not compile: ${shown.join('\n  ')}`);
  }
}

function describe({ text, location }: Message): string[] {
  const problem = text.replace(/"provided:/g, '"');
  if (!location || location.file === '<stdin>') return [problem];
  const { file, line, column, lineText } = location;
  return [
    `${file}:${line}:${column + 1}: ${problem}`,
    `  ${line} | ${lineText.trim().slice(0, 160)}`,
  ];
}
