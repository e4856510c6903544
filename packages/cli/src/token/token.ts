import { randomUUID } from 'node:crypto';
import { lstat, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { HowdahError } from '@howdah/contracts';
import { clusterToken } from '@howdah/supervisor';
import { chosenUser, requireCluster } from '../cluster-option.js';
import type { TokenCommandOptions } from './command.js';

const MAX_CREDENTIALS_BYTES = 1024 * 1024;

/** Carries out `howdah token`. */
export async function token(options: TokenCommandOptions): Promise<void> {
  const { user = chosenUser(), hours, hadoopFile: path } = options;
  const lifetimeMs = hours && hours * 3_600_000;
  const made = await clusterToken(requireCluster(options), { user, lifetimeMs });
  if (path !== undefined) await writePrivately(path, made.hadoopFile);
  process.stdout.write(`${options.link ? made.link : made.token}\n`);
}

/** Always a new file, since an old one may be open to others, or held open by them. */
async function writePrivately(path: string, bytes: Uint8Array): Promise<void> {
  if (!(await isReplaceable(path))) {
    const problem = `${path} exists, and is not a credentials file. Remove it, or name another.`;
    throw new HowdahError('ALREADY_EXISTS', problem);
  }
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, bytes, { mode: 0o600, flag: 'wx' });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    const problem = `Cannot write ${path} (${(cause as NodeJS.ErrnoException).code}).`;
    throw new HowdahError('IO_ERROR', `${problem} Name a file in a folder of yours.`, { cause });
  }
}

async function isReplaceable(path: string): Promise<boolean> {
  const status = await lstat(path).catch(() => undefined);
  if (!status) return true;
  if (!status.isFile() || status.size > MAX_CREDENTIALS_BYTES) return false;
  return status.size === 0 || (await readFile(path, 'latin1')).startsWith('HDTS');
}
