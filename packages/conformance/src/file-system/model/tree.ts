import type { ErrorCode, FileWriter } from '@howdah/contracts';

/** What the model knows of one path. */
export interface Entry {
  readonly type: 'file' | 'directory';
  /** All that has been written. A directory has none. */
  bytes: Uint8Array;
  /** Set while the file is being written. Until it is closed, the spec does not say what others see of it. */
  writer?: FileWriter;
  /** The `version` that `status` last gave, if nothing has been done to the file since. */
  version?: string;
}

/** Whether `path` is `top`, or lies below it. */
export function isWithin(path: string, top: string): boolean {
  return top === '' || path === top || path.startsWith(`${top}/`);
}

/** The directory that holds `path`. The root is the empty path. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

const newDirectory = (): Entry => ({ type: 'directory', bytes: new Uint8Array(0) });

/** What a file system should hold, and which errors it should give. Paths are relative to the root. */
export class Tree {
  private readonly entries = new Map([['', newDirectory()]]);
  /** Each change so far, and the clause that says what it does. */
  private readonly changes: { path: string; clause: string }[] = [];

  get(path: string): Entry | undefined {
    return this.entries.get(path);
  }

  /** `top` and all that is below it, each directory before its children. */
  within(top: string): [string, Entry][] {
    return [...this.entries]
      .filter(([path]) => isWithin(path, top))
      .sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** The files at or below `top` that are being written. */
  openFiles(top = ''): [string, Entry][] {
    return [...this.entries].filter(([path, { writer }]) => writer && isWithin(path, top));
  }

  /** Whether `path` is a file that is being written, or lies below one. */
  isInOpenFile(path: string): boolean {
    return this.openFiles().some(([file]) => isWithin(path, file));
  }

  /** Puts a file or a directory at `path`, and makes its parents. */
  set(path: string, clause: string, entry = newDirectory()): void {
    if (!this.get(parentOf(path))) this.set(parentOf(path), clause);
    this.entries.set(path, entry);
    this.noteChange(path, clause);
  }

  delete(top: string, clause: string): void {
    for (const [path] of this.within(top)) this.entries.delete(path);
    this.noteChange(top, clause);
  }

  rename(from: string, to: string): void {
    const moving = this.within(from);
    this.delete(from, 'FS-30');
    for (const [path, entry] of moving)
      this.set(to + path.slice(from.length), 'FS-30', { ...entry, version: undefined });
  }

  noteChange(path: string, clause: string): void {
    this.changes.push({ path, clause });
  }

  /** The clause of the last change that concerned `path`. It is the one to blame if `path` is wrong. */
  clauseFor(path: string): string {
    return this.changes.findLast((change) => isWithin(path, change.path))?.clause ?? 'FS-6';
  }

  /** The errors that the directories above a new `path` may cause. None if they are in order. */
  parentErrors(path: string, makeParents = true): ErrorCode[] {
    const parent = this.get(parentOf(path));
    if (parent?.type === 'directory') return [];
    const isBelowFile = this.within('').some(
      ([other, { type }]) => type === 'file' && isWithin(parentOf(path), other),
    );
    return [
      ...(isBelowFile ? (['NOT_A_DIRECTORY'] as const) : []),
      ...(makeParents ? [] : (['NOT_FOUND'] as const)),
    ];
  }

  /** The errors that `create` may give. None if it must succeed. */
  createErrors(path: string, overwrite = false, makeParents = true): ErrorCode[] {
    const entry = this.get(path);
    if (!entry) return this.parentErrors(path, makeParents);
    if (entry.writer) return ['ALREADY_EXISTS', 'ALREADY_BEING_CREATED'];
    const exists: ErrorCode[] = overwrite ? [] : ['ALREADY_EXISTS'];
    return entry.type === 'file' ? exists : ['IS_A_DIRECTORY', ...exists];
  }

  /** The errors that `rename` may give. None if it must succeed. */
  renameErrors(from: string, to: string): ErrorCode[] {
    const errors = new Set(this.parentErrors(to, false));
    if (this.get(parentOf(to))) errors.delete('NOT_FOUND');
    if (!this.get(from)) errors.add('NOT_FOUND');
    if (this.get(to)) errors.add('ALREADY_EXISTS');
    if (to !== from && isWithin(to, from)) errors.add('INVALID_ARGUMENT');
    return [...errors];
  }
}
