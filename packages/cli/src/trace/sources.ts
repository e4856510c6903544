import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import type { TraceSource } from '@howdah/web-ui';

/** A browser must hold the whole page, and every event in it. */
const MAX_MIB = 128;
/** A rotated log (`.1`) is older, so it comes first. */
const LOGS = ['log.jsonl.1', 'log.jsonl', 'clients.jsonl.1', 'clients.jsonl'];

/** Reads traces and logs. A cluster's folder, or a daemon's, means the logs in it. */
export async function readSources(paths: readonly string[]): Promise<TraceSource[]> {
  const sources: TraceSource[] = [];
  let remainingBytes = MAX_MIB * 1024 * 1024;
  for (const name of (await Promise.all(paths.map(filesAt))).flat()) {
    const chunks: Buffer[] = [];
    for await (const chunk of createReadStream(name) as AsyncIterable<Buffer>) {
      remainingBytes -= chunk.length;
      if (remainingBytes < 0) throw tooLarge(name);
      chunks.push(chunk);
    }
    sources.push({ name, text: decode(Buffer.concat(chunks), name) });
  }
  return sources;
}

async function filesAt(path: string): Promise<string[]> {
  const status = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    const advice = "Name a file that --trace wrote, or a cluster's folder.";
    throw new HowdahError('NOT_FOUND', `${path} does not exist. ${advice}`);
  });
  if (!status.isDirectory()) return [path];
  // `join` would remove a `..` from the text, which is wrong after a symbolic link.
  const top = path.includes('..') ? resolveLocalPath(path) : path;
  const folders = [top, ...(await readdir(top)).sort().map((name) => join(top, name))];
  const logs: string[] = [];
  for (const log of folders.flatMap((folder) => LOGS.map((name) => join(folder, name)))) {
    // A daemon that is just starting has an empty one.
    if ((await stat(log).catch(() => undefined))?.size) logs.push(log);
  }
  if (logs.length > 0) return logs;
  const advice = "Name a trace file, or a cluster's folder.";
  throw new HowdahError('NOT_FOUND', `There is no log.jsonl in ${path} or its folders. ${advice}`);
}

function decode(bytes: Uint8Array, name: string): string {
  try {
    // As a stream, so that a file that ends in the middle of a character is not an error.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  } catch (cause) {
    const advice =
      'If it is a compressed trace, unpack it; if an editor saved it, save it as UTF-8.';
    throw new HowdahError('INVALID_ARGUMENT', `${name} is not UTF-8 text. ${advice}`, { cause });
  }
}

function tooLarge(name: string): HowdahError {
  const problem = `With ${name} there are over ${MAX_MIB} MiB of events, too many for a page.`;
  return new HowdahError('UNSUPPORTED', `${problem} Give fewer logs, or a part: head -n 300000.`);
}
