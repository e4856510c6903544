import { mkdirSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  checkByteCounts,
  checkStorageName,
  HowdahError,
  type Storage,
  type StorageOptions,
  type StorageWriter,
} from '@howdah/contracts';
import Database from 'libsql';

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA foreign_keys = ON;
  CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, name TEXT UNIQUE, size INTEGER);
  CREATE TABLE IF NOT EXISTS pieces (
    file INTEGER REFERENCES files ON DELETE CASCADE, start INTEGER, data BLOB,
    PRIMARY KEY (file, start)
  );`;

interface File {
  id: number;
  size: number;
}

/** A storage in one SQLite database. Each append is a row, and a sync is a commit. */
export default function sqliteStorage({ location }: StorageOptions = {}): Storage {
  const folder = location ?? mkdtempSync(join(tmpdir(), 'sqlite-storage-'));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A daemon that has just stopped may still be writing its last checkpoint.
  const db = new Database(join(folder, 'files.db'), { timeout: 5000 });
  // An open transaction on a second database is a lock that the system frees if this process dies.
  const lockDb = new Database(join(folder, 'lock.db'));
  db.exec(SCHEMA);
  let isClosed = false;

  function checkOpen(): void {
    if (isClosed) throw new HowdahError('CLOSED', 'The storage is closed.');
  }

  function query<Row>(sql: string, ...values: unknown[]): Row[] {
    checkOpen();
    return db.prepare(sql).all(values) as Row[];
  }

  function change(sql: string, ...values: unknown[]): void {
    checkOpen();
    if (!db.inTransaction) db.exec('BEGIN');
    try {
      db.prepare(sql).run(values);
    } catch (cause) {
      const isFull = (cause as { code?: string }).code === 'SQLITE_FULL';
      throw new HowdahError(isFull ? 'STORAGE_FULL' : 'IO_ERROR', `Cannot write in ${folder}.`, {
        cause,
      });
    }
  }

  async function commit(): Promise<void> {
    checkOpen();
    if (db.inTransaction) db.exec('COMMIT');
  }

  function find(name: string): File | undefined {
    checkStorageName(name);
    return query<File>('SELECT id, size FROM files WHERE name = ?', name)[0];
  }

  function get(name: string): File {
    const file = find(name);
    if (!file) throw new HowdahError('NOT_FOUND', `There is no file ${name}.`);
    return file;
  }

  function writerOf(file: File): StorageWriter {
    let isOpen = true;
    return {
      async append(data) {
        if (!isOpen) throw new HowdahError('CLOSED', 'The file is closed.');
        if (data.length > 0)
          change('INSERT INTO pieces VALUES (?, ?, ?)', file.id, file.size, Buffer.from(data));
        change('UPDATE files SET size = ? WHERE id = ?', (file.size += data.length), file.id);
      },
      sync: commit,
      async close() {
        if (isOpen) await commit();
        isOpen = false;
      },
    };
  }

  return {
    location: folder,
    async create(name) {
      if (find(name)) throw new HowdahError('ALREADY_EXISTS', `${name} exists.`);
      change('INSERT INTO files (name, size) VALUES (?, 0)', name);
      return writerOf(get(name));
    },
    append: async (name) => writerOf(get(name)),
    async read(name, offset, length) {
      checkByteCounts({ offset, length });
      const { id, size } = get(name);
      const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
      if (bytes.length === 0) return bytes;
      const pieces = query<{ start: number; data: ArrayBuffer }>(
        `SELECT start, data FROM pieces WHERE file = ? AND start < ?
           AND start >= (SELECT max(start) FROM pieces WHERE file = ? AND start <= ?)`,
        ...[id, offset + bytes.length, id, offset],
      );
      for (const { start, data } of pieces) {
        const piece = new Uint8Array(data).subarray(
          Math.max(0, offset - start),
          offset + bytes.length - start,
        );
        bytes.set(piece, Math.max(0, start - offset));
      }
      return bytes;
    },
    size: async (name) => get(name).size,
    async truncate(name, sizeBytes) {
      checkByteCounts({ sizeBytes });
      const { id, size } = get(name);
      if (sizeBytes > size)
        throw new HowdahError('INVALID_ARGUMENT', `${name} is shorter than that.`);
      change('DELETE FROM pieces WHERE file = ? AND start >= ?', id, sizeBytes);
      change(
        'UPDATE pieces SET data = substr(data, 1, ? - start) WHERE file = ? AND start + length(data) > ?',
        sizeBytes,
        id,
        sizeBytes,
      );
      change('UPDATE files SET size = ? WHERE id = ?', sizeBytes, id);
      await commit();
    },
    async rename(from, to) {
      checkStorageName(to);
      const { id } = get(from);
      change('DELETE FROM files WHERE name = ? AND id != ?', to, id);
      change('UPDATE files SET name = ? WHERE id = ?', to, id);
      await commit();
    },
    async delete(name) {
      if (find(name)) change('DELETE FROM files WHERE name = ?', name);
      await commit();
    },
    list: async () => query<{ name: string }>('SELECT name FROM files').map(({ name }) => name),
    async space() {
      checkOpen();
      const { bsize, blocks, bavail } = statfsSync(folder);
      return { capacityBytes: bsize * blocks, freeBytes: bsize * bavail };
    },
    async lock() {
      checkOpen();
      try {
        lockDb.exec('BEGIN EXCLUSIVE');
      } catch (cause) {
        throw new HowdahError('STORAGE_LOCKED', `${folder} is in use.`, { cause });
      }
    },
    async close() {
      if (isClosed) return;
      isClosed = true;
      for (const database of [db, lockDb]) {
        if (database.inTransaction) database.exec('COMMIT');
        database.close();
      }
      if (!location) rmSync(folder, { recursive: true, force: true });
    },
  };
}
