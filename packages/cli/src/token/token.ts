import { randomUUID } from 'node:crypto';
import { lstat, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { HowdahError } from '@howdah/contracts';
import { clusterToken } from '@howdah/supervisor';
import { chosenUser, requireCluster, type ClusterChoice } from '../cluster-option.js';

const MAX_CREDENTIALS_BYTES = 1024 * 1024;

/** The options of `howdah token`. */
export interface TokenCommandOptions extends ClusterChoice {
  readonly user?: string;
  readonly hours?: number;
  readonly hadoopFile?: string;
  readonly link?: boolean;
}

/** Runs `howdah token`. */
export async function token(options: TokenCommandOptions): Promise<void> {
  const { user = chosenUser(), hours, hadoopFile: path } = options;
  const lifetimeMs = hours && hours * 3_600_000;
  const made = await clusterToken(requireCluster(options), { user, lifetimeMs });
  if (path !== undefined) await writePrivately(path, made.hadoopFile);
  process.stdout.write(`${options.link ? made.link : made.token}\n`);
}

/** Always a new file, because other users may be able to read an old one, or may have it open. */
async function writePrivately(path: string, bytes: Uint8Array): Promise<void> {
  if (!(await isReplaceable(path))) {
    const problem = `${path} exists, and is not a credentials file. Remove it, or name another.`;
    throw new HowdahError('ALREADY_EXISTS', problem);
  }
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(temporary, bytes, { mode: 0o600, flag: 'wx' });
    await rename(temporary, path);
  } catch (cause) {
    await rm(temporary, { force: true });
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
