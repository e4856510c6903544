/*
 * With no cluster, scripts are not shipped but run from the caller's folder. One that is edited while
 * the job runs would give output of neither version. So their versions are noted at submission, and each
 * run is checked against them.
 */
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { isShellCode, scriptsNamed, scriptsNamedInShell } from './named-scripts.js';
import { isFile } from './program.js';

/** A larger file is a compiled program, which is not read at each run. */
const MAX_READ_BYTES = 1024 * 1024;
/** The package after `from`, if there is one, and the names after `import`. */
const PYTHON_IMPORT = /^[ \t]*(?:from +(\S+) +)?import +(\([\w,\s]*|[\w., *]+)/gm;
const NODE_IMPORT = /(?:from|import|require)\s*\(?\s*['"](\.[^'"]+)['"]/g;

/**
 * The version of each file of code that a command runs or imports, by its path.
 * @param locate - Gives nothing for a name that is shipped.
 */
export function versionsOfScripts(
  words: readonly string[],
  locate: (name: string) => string | undefined,
): Record<string, string> {
  const versions: Record<string, string> = {};
  const scripts = scriptsNamed(words);
  // A loop over an array also visits what is added meanwhile.
  for (const script of scripts) {
    const isOnPath = !script.interpreter && !script.name.includes('/') && script.name !== words[0];
    const path = isOnPath ? undefined : locate(script.name);
    const version = path === undefined || path in versions ? undefined : versionOf(path);
    if (path === undefined || version === undefined) continue;
    versions[path] = version;
    const code = statSync(path).size > MAX_READ_BYTES ? '\0' : readFileSync(path, 'utf8');
    if (code.includes('\0')) continue;
    const folder = dirname(path);
    if (isShellCode(code, script)) scripts.push(...scriptsNamedInShell(code, folder));
    for (const name of modulesOf(code)) {
      scripts.push({ name: join(folder, name), interpreter: 'another' });
    }
  }
  return versions;
}

/**
 * Makes sure that each file is as it was at submission.
 * @param versions - As JSON.
 * @throws `INVALID_JOB`
 */
export function checkVersions(versions = '{}'): void {
  for (const [path, version] of Object.entries(JSON.parse(versions) as object)) {
    if (versionOf(path) === version) continue;
    throw new HowdahError(
      'INVALID_JOB',
      `${path} has changed since the job was submitted, so the output would mix two versions of it. ` +
        'Run the job again. A script that is shipped with -file may be edited meanwhile.',
    );
  }
}

/** Not its ctime, which a script's own `chmod +x` changes. */
function versionOf(path: string): string | undefined {
  if (!isFile(path)) return undefined;
  const { size, mtimeMs } = statSync(path);
  if (size > MAX_READ_BYTES) return `${size}-${mtimeMs}`;
  try {
    return createHash('sha256').update(readFileSync(path)).digest('base64url');
  } catch {
    // A program may be executable, but not readable.
    return undefined;
  }
}

/** The files beside a Python or Node script that it may import. */
function modulesOf(code: string): string[] {
  const python = [...code.matchAll(PYTHON_IMPORT)]
    .flatMap(([, from = '', list]) => {
      const names = list!.split(',').map((item) => /[\w.]+/.exec(item)?.[0] ?? '');
      // What is imported from a package may be a module of it.
      return [from, ...names.map((name) => `${from}.${name}`)];
    })
    .map((name) => name.replaceAll('.', '/'));
  const node = [...code.matchAll(NODE_IMPORT)].map(([, name]) => name!);
  return [
    ...python.flatMap((name) => [`${name}.py`, `${name}/__init__.py`]),
    ...node.flatMap((name) => [name, `${name}.js`]),
  ];
}
