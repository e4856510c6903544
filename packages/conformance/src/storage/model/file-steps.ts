import type { Storage, StorageWriter } from '@howdah/contracts';
import { expectCode, show } from '../../expect.js';
import { underClause } from '../../problems.js';
import { expectFile, expectRange } from '../files.js';
import type { ExpectedFiles } from './expected-files.js';
import { bytesOf, type FileStep } from './steps.js';

/**
 * Takes steps on one open storage, and on its model. A kill can interrupt any call. So the model
 * learns before each call what may change, and afterwards what must have changed.
 */
export class FileSteps {
  private readonly writers = new Map<string, StorageWriter>();

  /** @param nextSalt - Gives each append other bytes. */
  constructor(
    readonly storage: Storage,
    private readonly model: ExpectedFiles,
    private readonly nextSalt: () => number,
  ) {}

  /** Takes one step. Steps on different files may overlap. */
  async take(step: FileStep): Promise<void> {
    const { name } = step;
    switch (step.do) {
      case 'append':
        return this.append(name, step);
      case 'create':
        return this.create(name);
      case 'sync':
      case 'close':
        return this.makeDurable(name, step.do);
      case 'truncate':
        return this.truncate(name, step.toPercent);
      case 'rename':
        return this.rename(name, step.to);
      case 'delete':
        return this.delete(name);
      case 'read':
        return this.read(name, step.fromPercent, step.length);
    }
  }

  /** Compares one file with the model. */
  async check(name: string): Promise<void> {
    const file = this.model.files.get(name);
    if (file) await this.model.expectOf(name, () => expectFile(this.storage, name, file.bytes));
  }

  private async create(name: string): Promise<void> {
    const create = (): Promise<StorageWriter> => this.storage.create(name);
    if (this.model.files.has(name)) {
      const what = `create(${show(name)})`;
      return void (await underClause('STORE-2', () => expectCode(what, create, 'ALREADY_EXISTS')));
    }
    this.model.files.set(name, { bytes: new Uint8Array(0), syncedBytes: 0, mayBeLost: true });
    this.writers.set(name, await create());
  }

  private async openWriter(name: string): Promise<StorageWriter> {
    if (!this.model.files.has(name)) await this.create(name);
    if (!this.writers.has(name))
      this.writers.set(name, await underClause('STORE-6', () => this.storage.append(name)));
    return this.writers.get(name)!;
  }

  private async append(
    name: string,
    { sizeBytes, fill, times = 1 }: FileStep & { do: 'append' },
  ): Promise<void> {
    const writer = await this.openWriter(name);
    const file = this.model.files.get(name)!;
    const data = bytesOf(sizeBytes * times, fill, this.nextSalt());
    file.bytes = Buffer.concat([file.bytes, data]);
    for (let done = 0; done < times; done++)
      await writer.append(data.subarray(done * sizeBytes, (done + 1) * sizeBytes));
  }

  private async makeDurable(name: string, method: 'sync' | 'close'): Promise<void> {
    const file = this.model.files.get(name);
    if (!file) return;
    await (await this.openWriter(name))[method]();
    if (method === 'close') this.writers.delete(name);
    Object.assign(file, { syncedBytes: file.bytes.length, mayBeLost: false });
    this.model.noteChange(name, undefined, method === 'sync' ? 'STORE-31' : 'STORE-32');
  }

  private async closeAnyWriter(name: string): Promise<void> {
    if (this.writers.has(name)) await this.makeDurable(name, 'close');
  }

  private async truncate(name: string, toPercent: number): Promise<void> {
    const file = this.model.files.get(name);
    if (!file) return this.expectMissing(name, () => this.storage.truncate(name, 0));
    await this.closeAnyWriter(name);
    const sizeBytes = Math.floor((file.bytes.length * toPercent) / 100);
    const truncate = (): Promise<void> => this.storage.truncate(name, sizeBytes);
    if (sizeBytes > file.bytes.length) {
      const what = `truncate from ${file.bytes.length} to ${sizeBytes}`;
      return void (await underClause('STORE-10', () =>
        expectCode(what, truncate, 'INVALID_ARGUMENT'),
      ));
    }
    file.syncedBytes = Math.min(file.syncedBytes, sizeBytes);
    this.model.noteChange(name, 'STORE-9', 'STORE-33');
    await underClause('STORE-9', truncate);
    file.bytes = file.bytes.subarray(0, sizeBytes);
  }

  private async rename(from: string, to: string): Promise<void> {
    const { model, storage } = this;
    await this.closeAnyWriter(to);
    const file = model.files.get(from);
    if (!file) return this.expectMissing(from, () => storage.rename(from, to));
    // If a crash could lose it, its absence would not show whether the rename had happened.
    await (file.mayBeLost ? this.makeDurable(from, 'close') : this.closeAnyWriter(from));

    const clause = from === to ? 'STORE-18' : 'STORE-17';
    for (const name of [from, to]) model.noteChange(name, clause, 'STORE-34');
    model.renaming.set(from, to);
    await underClause(clause, () => storage.rename(from, to));
    model.renaming.delete(from);
    model.rename(from, to);
    for (const name of [from, to]) model.noteChange(name, clause, 'STORE-33');
  }

  private async delete(name: string): Promise<void> {
    await this.closeAnyWriter(name);
    const file = this.model.files.get(name);
    if (file) file.mayBeLost = true;
    this.model.noteChange(name, 'STORE-20', 'STORE-33');
    await underClause('STORE-20', () => this.storage.delete(name));
    this.model.files.delete(name);
  }

  private async read(name: string, fromPercent: number, length: number): Promise<void> {
    const { bytes } = this.model.files.get(name) ?? {};
    if (!bytes) return this.expectMissing(name, () => this.storage.read(name, 0, length));
    const offset = Math.floor((bytes.length * fromPercent) / 100);
    await this.model.expectOf(name, () => expectRange(this.storage, name, bytes, offset, length));
  }

  private async expectMissing(name: string, call: () => Promise<unknown>): Promise<void> {
    const what = `A call on the missing file ${show(name)}`;
    await this.model.expectOf(name, () => expectCode(what, call, 'NOT_FOUND'));
  }
}
