import { open, readFile, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { HowdahError, messageOf } from '@howdah/contracts';
import * as z from 'zod/mini';

const VERSION = 1;
const header = z.object({ format: z.string(), version: z.int() });

/** A small, versioned file that only its owner can read, and that changes whole or not at all. */
export class JsonFile<T extends object> {
  constructor(
    /** Where it is. */
    readonly path: string,
    private readonly format: string,
    private readonly schema: z.ZodMiniType<T>,
  ) {}

  /**
   * What it holds; nothing if it is missing. No error quotes it, since it may be the secret.
   * @throws `CORRUPT_DATA`; `INCOMPATIBLE_STORAGE` if it is of another version.
   */
  async read(): Promise<T | undefined> {
    const bytes = await orMissing(readFile(this.path));
    if (!bytes) return undefined;
    const json = parseJson(bytes);
    const found = header.safeParse(json).data;
    if (found?.format === this.format && found.version !== VERSION) {
      throw new HowdahError(
        'INCOMPATIBLE_STORAGE',
        `${this.path} has format version ${found.version}, and this Howdah reads version ` +
          `${VERSION}. Use the Howdah that wrote it.`,
      );
    }
    const { data } = this.schema.safeParse(json);
    if (data && found?.format === this.format) return data;
    const problem = `${this.path} is damaged, or is not Howdah's.`;
    throw new HowdahError('CORRUPT_DATA', `${problem} Restore it, or choose another folder.`);
  }

  /** Replaces it, durably. */
  async write(content: T): Promise<void> {
    const text = JSON.stringify({ format: this.format, version: VERSION, ...content }, null, 2);
    const unfinished = `${this.path}.${process.pid}.tmp`;
    try {
      await sync(unfinished, 'w', `${text}\n`);
      await rename(unfinished, this.path);
      await sync(dirname(this.path), 'r');
    } catch (cause) {
      const problem = `Cannot write ${this.path}: ${messageOf(cause)}`;
      throw new HowdahError('IO_ERROR', problem, { cause });
    }
  }
}

/** The result of a call on a path, or nothing if there is no such path. */
export function orMissing<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? undefined : Promise.reject(error),
  );
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

async function sync(path: string, flags: string, text?: string): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    if (text !== undefined) await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
}
