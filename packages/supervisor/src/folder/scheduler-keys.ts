import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { DeclaredKeys } from '@howdah/cluster';
import { loadAdapter, resolveAdapter } from '@howdah/loader';
import { temporaryFolder } from '@howdah/processes';
import { DEFAULT_SCHEDULER } from '../scheduler.js';
import { specifierOf } from './adapters.js';
import { ClusterFolder } from './cluster-folder.js';

/** The keys that the scheduler of a cluster declares. */
export async function keysOfScheduler(folder: ClusterFolder): Promise<DeclaredKeys> {
  const specifier = specifierOf(folder, (await folder.readPlan()).scheduler);
  // A client on another host does not need a copy of the scheduler's module.
  if (specifier.startsWith('file:') && !existsSync(fileURLToPath(specifier))) {
    return new DeclaredKeys();
  }
  return new DeclaredKeys(await loadAdapter('scheduler', specifier));
}

/**
 * The keys of the scheduler that the cluster in `directory` is about to use. It changes nothing in
 * that folder, which need not exist yet.
 * @param name - The scheduler that has been chosen for this start, if any.
 * @throws `INVALID_ARGUMENT`
 */
export async function keysOfNextScheduler(directory: string, name?: string): Promise<DeclaredKeys> {
  if (name === undefined) {
    // If the folder cannot be used, the start itself will say why.
    const folder = await ClusterFolder.open(directory).catch(() => undefined);
    if (folder) return keysOfScheduler(folder);
  }
  const scratch = await temporaryFolder();
  try {
    const specifier = await resolveAdapter('scheduler', name ?? DEFAULT_SCHEDULER, scratch.path);
    return new DeclaredKeys(await loadAdapter('scheduler', specifier));
  } finally {
    await scratch.remove();
  }
}
