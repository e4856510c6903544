import { checkByteCounts, checkStorageName, HowdahError } from 'howdah';
import type { Storage, StorageWriter } from 'howdah';

const CAPACITY_BYTES = 64 * 1024 * 1024;

interface File {
  /** The file's bytes, followed by unused space. */
  buffer: Uint8Array;
  length: number;
  /** The length that would survive a crash. Before the first sync, not even the name would. */
  synced?: number;
}

export default function modelDisk(): Storage {
  return diskOf(new Map());
}

function diskOf(files: Map<string, File>): Storage {
  let [isClosed, isLocked] = [false, false];

  function table(...names: string[]): Map<string, File> {
    if (isClosed) throw new HowdahError('CLOSED', 'The disk is closed.');
    names.forEach(checkStorageName);
    return files;
  }

  function fileOf(name: string): File {
    const file = table(name).get(name);
    if (file) return file;
    throw new HowdahError('NOT_FOUND', `The disk has no file ${name}.`);
  }

  const freeBytes = (): number =>
    [...table().values()].reduce((free, { length }) => free - length, CAPACITY_BYTES);

  function writerOf(name: string): StorageWriter {
    fileOf(name);
    let isDone = false;
    function openFile(): File {
      if (isDone) throw new HowdahError('CLOSED', `The writer of ${name} is closed.`);
      return fileOf(name);
    }
    return {
      async append(data) {
        const file = openFile();
        if (data.length > freeBytes()) throw new HowdahError('STORAGE_FULL', 'The disk is full.');
        if (file.length + data.length > file.buffer.length) {
          const old = file.buffer;
          file.buffer = new Uint8Array(2 * file.length + data.length);
          file.buffer.set(old.subarray(0, file.length));
        }
        file.buffer.set(data, file.length);
        file.length += data.length;
      },
      async sync() {
        openFile().synced = openFile().length;
      },
      async close() {
        if (!isDone) await this.sync();
        isDone = true;
      },
    };
  }

  return {
    async create(name) {
      if (table(name).has(name)) throw new HowdahError('ALREADY_EXISTS', `${name} already exists.`);
      files.set(name, { buffer: new Uint8Array(0), length: 0 });
      return writerOf(name);
    },
    append: async (name) => writerOf(name),
    async read(name, offset, length) {
      checkByteCounts({ offset, length });
      const file = fileOf(name);
      return file.buffer.subarray(0, file.length).slice(offset, offset + length);
    },
    size: async (name) => fileOf(name).length,
    async truncate(name, sizeBytes) {
      checkByteCounts({ sizeBytes });
      const file = fileOf(name);
      if (sizeBytes > file.length) {
        throw new HowdahError('INVALID_ARGUMENT', `${name} has only ${file.length} bytes.`);
      }
      file.synced = file.length = sizeBytes;
    },
    async rename(from, to) {
      checkStorageName(to);
      const file = fileOf(from);
      files.delete(from);
      files.set(to, file);
    },
    delete: async (name) => void table(name).delete(name),
    list: async () => [...table().keys()],
    space: async () => ({ capacityBytes: CAPACITY_BYTES, freeBytes: freeBytes() }),
    async lock() {
      table();
      if (isLocked) throw new HowdahError('STORAGE_LOCKED', 'The disk is in use.');
      isLocked = true;
    },
    async close() {
      isClosed = true;
    },
    async crash() {
      const left = new Map<string, File>();
      for (const [name, { buffer, synced }] of table()) {
        if (synced !== undefined) left.set(name, { buffer, length: synced, synced });
      }
      isClosed = true;
      return diskOf(left);
    },
  };
}
