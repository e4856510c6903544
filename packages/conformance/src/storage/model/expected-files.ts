import type { Storage } from '@howdah/contracts';
import { expectBytes, expectThat, show } from '../../expect.js';
import { underClause } from '../../problems.js';
import { expectFile, expectNames } from '../files.js';

/** What one file should hold, and how much of that a crash must keep. */
export interface ExpectedFile {
  bytes: Uint8Array;
  syncedBytes: number;
  /** Whether a crash may lose the whole file. */
  mayBeLost: boolean;
}

/** How a storage came to be opened again. */
export interface Restart {
  readonly kind: 'reopen' | 'crash' | 'kill';
  /** Such as "a kill just after `rename`". */
  readonly description: string;
}

/** The model of a storage: what it should hold, after the calls that have been made so far. */
export class ExpectedFiles {
  readonly files = new Map<string, ExpectedFile>();
  /** The renames that have begun and not resolved: the new name for each old one. */
  readonly renaming = new Map<string, string>();
  /** For each name, the clause of its last truncate, rename or delete, until it has been checked. */
  private readonly clauses = new Map<string, string>();
  /** For each name, the clause which says that its last durable change survives a crash. */
  private readonly crashClauses = new Map<string, string>();

  /** The bytes in all files. */
  get usedBytes(): number {
    return [...this.files.values()].reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  /** Records which clauses to name if the file is found to be wrong, now or after a crash. */
  noteChange(name: string, clause: string | undefined, crashClause: string): void {
    if (clause) this.clauses.set(name, clause);
    this.crashClauses.set(name, crashClause);
  }

  /** Applies a rename. */
  rename(from: string, to: string): void {
    const file = this.files.get(from)!;
    this.files.delete(from);
    this.files.set(to, file);
  }

  /** Runs a check of one file, under the clause of its last change. */
  async expectOf(name: string, check: () => Promise<unknown>): Promise<void> {
    await underClause(this.clauses.get(name) ?? 'STORE-21', check);
  }

  /** Expects the storage to hold exactly these files. */
  async expectIn(storage: Storage): Promise<void> {
    await underClause('STORE-21', () => expectNames(storage, this.files.keys()));
    for (const [name, { bytes }] of this.files)
      await this.expectOf(name, () => expectFile(storage, name, bytes));
    this.clauses.clear();
  }

  /** Expects the storage to hold all that a restart must keep, and takes over what it does hold. */
  async expectSurvivorsIn(storage: Storage, restart: Restart): Promise<void> {
    const listed = await storage.list();
    for (const [from, to] of this.renaming) if (!listed.includes(from)) this.rename(from, to);
    this.renaming.clear();
    for (const name of new Set([...this.files.keys(), ...listed])) {
      const crashClause = this.crashClauses.get(name) ?? 'STORE-31';
      await underClause(restart.kind === 'reopen' ? 'STORE-28' : crashClause, () =>
        this.expectSurvivor(storage, name, listed.includes(name), restart),
      );
    }
  }

  private async expectSurvivor(
    storage: Storage,
    name: string,
    isListed: boolean,
    { kind, description }: Restart,
  ): Promise<void> {
    const what = `After ${description}, the file ${show(name)}`;
    const file = this.files.get(name);
    expectThat(file, `${what} should not exist, but list() names it.`);
    expectThat(isListed || file.mayBeLost, `${what} should exist, but list() does not name it.`);
    if (!isListed) return void this.files.delete(name);

    const [sizeBytes, least, most] = [
      await storage.size(name),
      file.syncedBytes,
      file.bytes.length,
    ];
    const range = least === most ? most : `${least} to ${most}`;
    const problem = `${what} should have ${range} bytes, but has ${show(sizeBytes)}.`;
    expectThat(sizeBytes >= least && sizeBytes <= most, problem);
    const found = await storage.read(name, 0, sizeBytes);
    file.bytes = new Uint8Array(file.bytes.subarray(0, sizeBytes));
    if (kind === 'crash') {
      // A power cut can leave zeros where bytes were not synced. What it leaves is on the disk.
      for (let at = least; at < sizeBytes; at++) if (found[at] === 0) file.bytes[at] = 0;
      Object.assign(file, { syncedBytes: sizeBytes, mayBeLost: false });
    }
    expectBytes(what, found, file.bytes);
  }
}
