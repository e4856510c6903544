import { readFile } from 'node:fs/promises';
import { HowdahError, readSettings, type Configuration } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import type { ClusterFolder } from './folder/cluster-folder.js';
import { orMissing } from './folder/json-file.js';
import { isHostName } from './roles.js';
import { daemonSettings } from './settings.js';

/**
 * The hosts in the `dfs.hosts.exclude` file. White space separates them, and `#` begins a comment.
 * @throws `NOT_FOUND`; `INVALID_ARGUMENT` for a word that cannot be a host.
 */
export async function readExcludedHosts(
  folder: ClusterFolder,
  conf: Configuration,
): Promise<string[]> {
  const path = resolveLocalPath(readSettings(daemonSettings, conf).excludeFile, folder.path);
  const bytes = await orMissing(readFile(path));
  if (!bytes) {
    const remedy =
      'List the hosts to decommission in it, or set dfs.hosts.exclude to another file.';
    throw new HowdahError('NOT_FOUND', `There is no file ${path}. ${remedy}`);
  }
  const text = new TextDecoder().decode(bytes).replace(/#.*/g, '');
  const hosts = text.match(/\S+/g) ?? [];
  const invalid = hosts.find((host) => !isHostName(host));
  if (invalid === undefined) return hosts;
  const remedy = 'Save it as UTF-8, with one name such as node2 on each line.';
  throw new HowdahError('INVALID_ARGUMENT', `${path} lists ${JSON.stringify(invalid)}. ${remedy}`);
}
