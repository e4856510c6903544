import type { Access, Layout, Quota, Usage } from '../../protocol/types.js';
import { Children } from './children.js';
import type { StoredBlock } from './stored-block.js';

/** An entry in the tree. */
export type INode = INodeFile | INodeDirectory;

/** What files and directories share. There may be millions, so every field counts. */
abstract class INodeBase {
  /** The directory that holds it; none for the root. */
  parent?: INodeDirectory;
  /** Only if somebody has set it. */
  accessedMs?: number;

  constructor(
    /** Its name in its parent. */
    public name: string,
    /** Shared with every inode that has the same. */
    public access: Access,
    /** When it last changed. */
    public modifiedMs: number,
  ) {}

  /** Its whole path. */
  get path(): string {
    const names = [this.name, ...this.ancestors.map(({ name }) => name)];
    return names.reverse().join('/') || '/';
  }

  /** The directories above it, from its parent to the root. */
  get ancestors(): INodeDirectory[] {
    const ancestors: INodeDirectory[] = [];
    for (let above = this.parent; above; above = above.parent) ancestors.push(above);
    return ancestors;
  }
}

/** A file: a list of blocks. */
export class INodeFile extends INodeBase {
  // Most files have one block, and need no array.
  private content?: StoredBlock | StoredBlock[];

  constructor(
    name: string,
    access: Access,
    modifiedMs: number,
    /** Shared with every file that has the same. */
    public layout: Layout,
  ) {
    super(name, access, modifiedMs);
  }

  /** Its blocks, in order. Only the last block of an open file can be empty. */
  get blocks(): readonly StoredBlock[] {
    if (!this.content) return [];
    return Array.isArray(this.content) ? this.content : [this.content];
  }

  /** Its last block. */
  get lastBlock(): StoredBlock | undefined {
    return Array.isArray(this.content) ? this.content.at(-1) : this.content;
  }

  /** Its committed length. */
  get sizeBytes(): number {
    return this.blocks.reduce((sum, block) => sum + block.sizeBytes, 0);
  }

  /** What it takes up. */
  get usage(): Usage {
    const { sizeBytes } = this;
    return { files: 1, directories: 0, sizeBytes, spaceBytes: sizeBytes * this.layout.replication };
  }

  /** Adds a block at the end. */
  pushBlock(block: StoredBlock): void {
    if (Array.isArray(this.content)) this.content.push(block);
    else this.content = this.content ? [this.content, block] : block;
  }

  /** Takes the last block away. */
  popBlock(): void {
    if (Array.isArray(this.content)) this.content.pop();
    else this.content = undefined;
  }
}

/** A directory. It keeps the totals of its tree, so a quota is checked without a walk. */
export class INodeDirectory extends INodeBase {
  /** Its entries. */
  readonly children = new Children<INode>();
  /** What its whole tree takes up. */
  readonly usage = { files: 0, directories: 1, sizeBytes: 0, spaceBytes: 0 };
  /** Its limits. */
  quota?: Quota;

  /** Takes in an inode that has no parent. */
  link(child: INode): void {
    child.parent = this;
    this.children.add(child);
    this.charge(child.usage, 1);
  }

  /** Lets go of a child. */
  unlink(child: INode): void {
    this.children.remove(child);
    this.charge(child.usage, -1);
    child.parent = undefined;
  }

  /** Adds `change` to the totals here and above, or takes it away. */
  charge(change: Usage, sign: 1 | -1): void {
    for (const { usage } of [this, ...this.ancestors]) {
      usage.files += sign * change.files;
      usage.directories += sign * change.directories;
      usage.sizeBytes += sign * change.sizeBytes;
      usage.spaceBytes += sign * change.spaceBytes;
    }
  }
}

/**
 * `top` and all below it with their depths, each directory before its entries.
 * @param after - The names that lead from `top` to where an earlier walk stopped.
 */
export function* walk(top: INode, after?: readonly string[]): Generator<[INode, number], void> {
  const stack: Iterator<INode, void>[] = [];
  if (!after) yield [top, 0];
  let next: INode | undefined = top;
  for (let depth = 0; next instanceof INodeDirectory; depth++) {
    const name: string | undefined = after?.[depth];
    stack.push(next.children.after(name));
    next = name === undefined ? undefined : next.children.get(name);
  }
  while (stack.length > 0) {
    const inode = stack.at(-1)!.next().value;
    if (!inode) stack.pop();
    else yield [inode, stack.length];
    if (inode instanceof INodeDirectory) stack.push(inode.children.after());
  }
}
