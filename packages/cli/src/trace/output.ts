import { writeFile } from 'node:fs/promises';
import { HowdahError } from '@howdah/contracts';
import { holdsOtherData } from '../other-data.js';

/** The first line of each kind of output. A later run replaces only a file that starts with one. */
export const SIGNATURES = {
  markup: '<!-- Made by howdah trace -->\n',
  mermaid: '%% Made by howdah trace\n',
} as const;

/**
 * Checks that writing to `path` would lose nothing but an earlier output. A trace never starts with
 * a signature, so the input cannot be overwritten.
 * @throws `ALREADY_EXISTS`
 */
export function checkReplaceable(path: string): void {
  if (!holdsOtherData(path, new RegExp(`^(${Object.values(SIGNATURES).join('|')})`))) return;
  const problem = `${path} exists, and howdah trace did not make it. Give --out a new name.`;
  throw new HowdahError('ALREADY_EXISTS', problem);
}

/** Writes an output to `path`, or else to stdout. */
export async function writeOutput(path: string | undefined, content: string): Promise<void> {
  if (path === undefined) return void process.stdout.write(content);
  await writeFile(path, content).catch((cause: NodeJS.ErrnoException) => {
    const advice =
      'Give --out a file in a folder that exists, has room, and that you may write to.';
    throw new HowdahError('IO_ERROR', `Cannot write ${path} (${cause.code}). ${advice}`, { cause });
  });
}
