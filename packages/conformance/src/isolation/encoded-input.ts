import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import superjson, { type SuperJSONResult } from 'superjson';

/** An input as JSON that keeps `Infinity`, `undefined` and the like. */
export function encodeInput(input: unknown): unknown {
  return superjson.serialize(input);
}

/** The reverse of {@link encodeInput}. */
export function decodeInput(encoded: unknown): unknown {
  return superjson.deserialize(encoded as SuperJSONResult);
}

/** Writes an encoded input into a new file in `folder`, for a request's `inputFile`. */
export async function writeInputFile(encoded: unknown, folder: string): Promise<string> {
  const path = join(folder, `input-${randomUUID()}.json`);
  await writeFile(path, JSON.stringify(encoded));
  return path;
}
