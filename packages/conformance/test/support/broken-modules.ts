import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../broken/modules/', import.meta.url));

/**
 * The broken adapters of the costly clauses. They are modules, since other processes load them too.
 * Each is `broken/modules/PORT/CLAUSE-MISTAKE.ts`, such as `storage/STORE-40-keeps-its-lock.ts`.
 */
export const brokenModules = readdirSync(folder, { recursive: true }).flatMap((path) => {
  const [, port, id, mistake] = /^(\w+)\/([A-Z]+-\d+)-(.+)\.ts$/.exec(path) ?? [];
  return port ? { port, id, mistake: mistake.replaceAll('-', ' '), module: folder + path } : [];
});
