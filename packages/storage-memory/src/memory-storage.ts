import {
  checkBytes,
  checkByteCounts,
  checkStorageName,
  HowdahError,
  type Storage,
  type StorageSpace,
  type StorageWriter,
} from '@howdah/contracts';
import { MemoryFile } from './memory-file.js';

/** A {@link Storage} over a map of files. */
export class MemoryStorage implements Storage {
  private usedBytes = 0;
  private isLocked = false;
  private isClosed = false;

  constructor(
    private readonly capacityBytes: number,
    private readonly files: Map<string, MemoryFile>,
  ) {
    for (const file of files.values()) this.usedBytes += file.sizeBytes;
  }

  async create(name: string): Promise<StorageWriter> {
    if (this.find(name)) throw new HowdahError('ALREADY_EXISTS', `${name} already exists.`);
    const file = new MemoryFile();
    this.files.set(name, file);
    return this.writerOf(name, file);
  }

  async append(name: string): Promise<StorageWriter> {
    return this.writerOf(name, this.get(name));
  }

  async read(name: string, offset: number, length: number): Promise<Uint8Array> {
    checkByteCounts({ offset, length });
    return this.get(name).read(offset, length);
  }

  async size(name: string): Promise<number> {
    return this.get(name).sizeBytes;
  }

  async truncate(name: string, sizeBytes: number): Promise<void> {
    checkByteCounts({ sizeBytes });
    const file = this.get(name);
    if (sizeBytes > file.sizeBytes) {
      const problem = `${name} has ${file.sizeBytes} bytes, so it cannot be cut to ${sizeBytes}.`;
      throw new HowdahError('INVALID_ARGUMENT', problem);
    }
    this.usedBytes -= file.sizeBytes - sizeBytes;
    file.truncate(sizeBytes);
  }

  async rename(from: string, to: string): Promise<void> {
    const replaced = this.find(to);
    const file = this.get(from);
    if (replaced === file) return;
    this.usedBytes -= replaced?.sizeBytes ?? 0;
    this.files.delete(from);
    this.files.set(to, file);
  }

  async delete(name: string): Promise<void> {
    this.usedBytes -= this.find(name)?.sizeBytes ?? 0;
    this.files.delete(name);
  }

  async list(): Promise<string[]> {
    this.checkOpen();
    return [...this.files.keys()];
  }

  async space(): Promise<StorageSpace> {
    this.checkOpen();
    return { capacityBytes: this.capacityBytes, freeBytes: this.capacityBytes - this.usedBytes };
  }

  async lock(): Promise<void> {
    this.checkOpen();
    if (this.isLocked) throw new HowdahError('STORAGE_LOCKED', 'Another daemon uses this storage.');
    this.isLocked = true;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.files.clear();
  }

  async crash(): Promise<MemoryStorage> {
    this.checkOpen();
    const survivors = new Map<string, MemoryFile>();
    for (const [name, file] of this.files) {
      if (file.syncedBytes === undefined) continue;
      file.truncate(file.syncedBytes);
      survivors.set(name, file);
    }
    await this.close();
    return new MemoryStorage(this.capacityBytes, survivors);
  }

  private writerOf(name: string, file: MemoryFile): StorageWriter {
    let isClosed = false;
    const checkWritable = (): void => {
      this.checkOpen();
      if (isClosed) throw new HowdahError('CLOSED', `${name} is closed.`);
    };
    const sync = async (): Promise<void> => {
      checkWritable();
      file.sync();
    };
    return {
      append: async (data) => {
        checkWritable();
        checkBytes(data, 'append');
        if (this.usedBytes + data.length > this.capacityBytes) {
          const problem = `No room for ${name}: the storage holds ${this.capacityBytes} bytes.`;
          throw new HowdahError('STORAGE_FULL', problem);
        }
        file.append(data);
        this.usedBytes += data.length;
      },
      sync,
      close: async () => {
        if (!isClosed) await sync();
        isClosed = true;
      },
    };
  }

  private get(name: string): MemoryFile {
    const file = this.find(name);
    if (!file) throw new HowdahError('NOT_FOUND', `${name} does not exist.`);
    return file;
  }

  private find(name: string): MemoryFile | undefined {
    this.checkOpen();
    checkStorageName(name);
    return this.files.get(name);
  }

  private checkOpen(): void {
    if (this.isClosed) throw new HowdahError('CLOSED', 'The storage is closed.');
  }
}
