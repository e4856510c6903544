import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HowdahError, messageOf } from '@howdah/contracts';
import * as z from 'zod/mini';
import { decodeInput } from './encoded-input.js';

const VERSION = 1;

/** A failing input, as it is saved: it is the same whatever a later release draws from the seed. */
export interface SavedFailure {
  /** The id of the clause that it fails. */
  readonly clause: string;
  /** The seed that found it. */
  readonly seed: number;
  readonly input: unknown;
}

const fileSchema = z.object({
  version: z.literal(VERSION),
  clause: z.string(),
  seed: z.number(),
  input: z.object({ json: z.unknown(), meta: z.optional(z.unknown()) }),
});

/** Saves a failure, whose input is from `encodeInput`, and resolves to the file's path. */
export async function saveFailure(failure: SavedFailure, folder: string): Promise<string> {
  const path = join(folder, `${failure.clause}-seed-${failure.seed}.json`);
  await mkdir(folder, { recursive: true });
  await writeFile(path, `${JSON.stringify({ version: VERSION, ...failure }, undefined, 2)}\n`);
  return path;
}

/**
 * Reads a file that `conform` saved.
 * @throws `INVALID_ARGUMENT` if it cannot be read, or is anything else.
 */
export async function readSavedFailure(path: string): Promise<SavedFailure> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
    const { success, data, error } = fileSchema.safeParse(JSON.parse(text));
    if (!success) {
      const fields = error.issues.map((issue) => issue.path.join('.') || 'the whole file');
      throw new Error(`These are missing or wrong: ${fields.join(', ')}.`);
    }
    return { clause: data.clause, seed: data.seed, input: decodeInput(data.input) };
  } catch (cause) {
    const problem = `${path} cannot be read as a failure that \`howdah conform\` saved, which is JSON in UTF-8.`;
    throw new HowdahError('INVALID_ARGUMENT', `${problem} ${messageOf(cause)}`, { cause });
  }
}
