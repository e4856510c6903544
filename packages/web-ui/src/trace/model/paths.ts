import type { HowdahEvent } from '@howdah/contracts';
import { entry } from './events.js';

/** A file or a folder, with the blocks that the events have shown it to have. */
interface Entry {
  readonly children: Map<string, Entry>;
  readonly blocks: number[];
}

/**
 * The last name of each block's file. The shell and tasks write under a temporary name and then
 * rename, so the name in `block.allocated` is rarely the one that a user knows.
 */
export function findLastPaths(events: readonly HowdahEvent[]): Map<number, string> {
  const root = emptyEntry();
  const paths = new Map<number, string>();
  for (const event of events) {
    if (event.type === 'block.allocated' || event.type === 'block.committed') {
      if (paths.has(event.block)) continue;
      paths.set(event.block, event.path);
      entryAt(root, namesOf(event.path)).blocks.push(event.block);
    } else if (event.type === 'namespace.changed') {
      if (!['create', 'delete', 'rename'].includes(event.operation)) continue;
      const removed = replace(root, event.path, undefined);
      if (event.to === undefined) record(removed, event.path, paths);
      else record(replace(root, event.to, removed), event.to, paths);
    }
  }
  record(root, '', paths);
  return paths;
}

function emptyEntry(): Entry {
  return { children: new Map(), blocks: [] };
}

function namesOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

function entryAt(root: Entry, names: readonly string[]): Entry {
  return names.reduce(({ children }, name) => entry(children, name, emptyEntry), root);
}

/** Puts `next`, or nothing, at `path`, and returns what was there. */
function replace(root: Entry, path: string, next: Entry | undefined): Entry | undefined {
  const names = namesOf(path);
  const name = names.pop() ?? '';
  const { children } = entryAt(root, names);
  const previous = children.get(name);
  if (next) children.set(name, next);
  else children.delete(name);
  return previous;
}

function record(at: Entry | undefined, path: string, paths: Map<number, string>): void {
  for (const block of at?.blocks ?? []) paths.set(block, path);
  for (const [name, child] of at?.children ?? []) record(child, `${path}/${name}`, paths);
}
