/*
 * macOS hides the environment of its own programs, such as /bin/sleep. One of those that has
 * left its group and outlived its parent can be recognised only by its current folder.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import type { ProcessEntry } from './process-table.js';

/** A program as a script would name it. Those that the system starts have a path in /System, /usr/libexec and so on. */
const SYSTEM_PROGRAM = /^(\/(usr\/)?bin\/|[^/])/;

/** The orphans that work in one of `folders`, on a system that may hide their environment. */
export function hiddenOrphansIn(
  folders: readonly string[],
  table: readonly ProcessEntry[],
): ProcessEntry[] {
  if (process.platform === 'linux' || folders.length === 0) return [];
  const orphans = table.filter((one) => one.parent === 1 && SYSTEM_PROGRAM.test(one.command()));
  const current = currentFoldersOf(orphans);
  const real = folders.map((folder) => (existsSync(folder) ? realpathSync(folder) : folder));
  return orphans.filter(({ pid }) =>
    real.some((folder) => `${current.get(pid)}/`.startsWith(`${folder}/`)),
  );
}

/** Each process's current folder, where `lsof` reports it. */
export function currentFoldersOf(processes: readonly ProcessEntry[]): Map<number, string> {
  if (processes.length === 0) return new Map();
  const args = ['-w', '-a', '-d', 'cwd', '-p', processes.map(({ pid }) => pid).join(), '-Fpn'];
  const env = { PATH: `/usr/sbin:${process.env.PATH}`, LC_ALL: 'en_US.UTF-8' };
  // Its exit code is 1 if any of them has ended meanwhile.
  const printed = spawnSync('lsof', args, { env, encoding: 'utf8' }).stdout ?? '';
  const found = printed.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm);
  return new Map([...found].map(([, pid, folder]) => [Number(pid), folder!]));
}
