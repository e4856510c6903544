import { randomBytes } from 'node:crypto';
import { hiddenOrphansIn } from './hidden-orphans.js';
import { readProcessTable, type ProcessEntry } from './process-table.js';

/**
 * A process and all that it has started. A descendant may leave its process group and outlive its
 * parent, but it still inherits the environment: so the tree is marked with a variable there. Where
 * macOS hides that, a process is known by its group, by its parent or by its current folder.
 */
export interface ProcessTree {
  /** The name of the variable, from {@link newMark}. */
  readonly mark: string;
  /** The first process, unless it has ended: its id may then be another's. */
  readonly root?: number;
  /** Folders that only this tree works in. */
  readonly folders?: readonly string[];
}

/** A name for a variable that no process has yet. */
export function newMark(): string {
  return `HOWDAH_TREE_${randomBytes(8).toString('hex')}`;
}

/** The processes of a tree, its root included. */
export function membersOf(
  { mark, root, folders = [] }: ProcessTree,
  table: readonly ProcessEntry[] = readProcessTable(),
): ProcessEntry[] {
  const members = new Set([
    ...table.filter((one) => one.pid === root || one.leader === root || one.hasVariable(mark)),
    ...hiddenOrphansIn(folders, table),
  ]);
  // A loop over a set also visits what is added meanwhile.
  for (const { pid } of members) {
    for (const entry of table) if (entry.parent === pid || entry.leader === pid) members.add(entry);
  }
  return [...members];
}

/** The resident memory of each owner's tree, in bytes, under the owner's key. */
export function residentBytesOf<Key>(
  owners: ReadonlyMap<Key, { readonly tree: ProcessTree }>,
): Map<Key, number> {
  const table = owners.size > 0 ? readProcessTable() : [];
  const bytesOf = (tree: ProcessTree): number =>
    membersOf(tree, table).reduce((sum, member) => sum + member.residentBytes(), 0);
  return new Map([...owners].map(([key, { tree }]) => [key, bytesOf(tree)]));
}

/** Kills the processes of a tree, except the one whose id is `except`. */
export function killTree(tree: ProcessTree, except?: number): void {
  // Each is stopped first, so that none starts another unseen, or loses its place in the tree.
  const stopped = new Set<number>();
  for (;;) {
    const found = membersOf(tree).filter(({ pid }) => pid !== except && !stopped.has(pid));
    if (found.length === 0) break;
    for (const { pid } of found) {
      signalProcess(pid, 'SIGSTOP');
      stopped.add(pid);
    }
  }
  for (const pid of stopped) signalProcess(pid, 'SIGKILL');
}

/** Signals a process, or with a negative id a group, if it is still there. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended by itself.
  }
}
