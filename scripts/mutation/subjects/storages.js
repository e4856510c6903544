const memory = [
  {
    file: 'index.ts',
    code: 'if (!Number.isSafeInteger(capacityBytes)',
    until: 'problem);\n  }',
    why: "It refuses a bad `capacityBytes`, an option of this adapter's own that no factory is given.",
  },
  {
    file: 'memory-file.ts',
    code: 'sizeBytes > this.buffer.length',
    replacement: 'sizeBytes >= this.buffer.length',
    why: 'The buffer grows one append earlier.',
  },
  { file: 'memory-storage.ts', code: "'append'", why: 'A word in a message.' },
  {
    file: 'memory-storage.ts',
    code: 'this.usedBytes + data.length > this.capacityBytes',
    replacement: 'this.usedBytes + data.length >= this.capacityBytes',
    why: 'The last byte stays unused. The spec lets a storage use some of its capacity for itself.',
  },
];

const disk = [
  {
    file: 'index.ts',
    code: "if (location === '')",
    until: "leave it out.');\n  }",
    why: 'An empty location names no folder, so the port promises nothing for it.',
  },
  {
    file: 'lock.ts',
    code: 'export async function lockHolder',
    until: ': undefined;\n}',
    why: "The storage never calls it. It tells the supervisor who has a cluster's folder.",
  },
  {
    file: 'disk-storage.ts',
    code: 'entries.filter((entry) => entry.isFile())',
    replacement: 'entries',
    why: "Only another program could put a folder with a legal name there, and the location is the storage's alone.",
  },
  {
    file: 'disk-storage.ts',
    code: 'files.filter((name) => STORAGE_NAME.test(name))',
    replacement: 'files',
    why: 'Only another program could put a file with another name there.',
  },
  {
    file: 'disk-storage.ts',
    code: 'filled < bytes.length',
    replacement: 'filled <= bytes.length',
    why: 'One more read, of no bytes, ends the loop.',
  },
  {
    file: 'disk-writer.ts',
    code: '8 * 1024 * 1024',
    why: 'How early a background sync starts changes only the speed.',
  },
  { file: 'disk-writer.ts', code: "'append'", why: 'A word in a message.' },
  {
    file: 'disk-writer.ts',
    code: 'this.unsyncedBytes += data.length',
    until: 'this.writeBehind();',
    why: 'Whether and when a background sync starts changes only the speed.',
  },
  {
    file: 'disk-writer.ts',
    code: '() => syncData(this.file)',
    why: 'Without the background sync, `flush` still syncs all.',
  },
  {
    file: 'disk-writer.ts',
    code: 'private async writeBehind',
    until: 'undefined;\n  }',
    replacement: '{}',
    why: 'Without the background sync, `flush` still syncs all.',
  },
  {
    file: 'system-calls.ts',
    code: 'export function syncData',
    until: '\n}',
    why: 'Only the background sync uses it, and `flush` still syncs all.',
  },
  {
    file: 'disk-writer.ts',
    code: 'if (this.isDirty)',
    replacement: 'true',
    why: 'It syncs a file that needs no sync.',
  },
  {
    file: 'disk-writer.ts',
    code: 'this.isDirty = false',
    why: 'It syncs a file that needs no sync.',
  },
  {
    file: 'disk-writer.ts',
    code: 'private async checkStillAtPath',
    until: '\n  }',
    why: 'It notices that another program has replaced the file. The port promises nothing then.',
  },
  {
    file: 'errors.ts',
    code: "'PERMISSION_DENIED'",
    why: 'No clause names a code for a folder that the user may not use.',
  },
  {
    file: 'errors.ts',
    code: 'name === code',
    replacement: 'false',
    why: 'The error is still known by its number.',
  },
  { file: 'errors.ts', code: '{ cause }', why: 'No clause asks for a cause.' },
  { file: 'folder.ts', code: "'howdah-storage-'", why: 'The name of a temporary folder is free.' },
  {
    file: 'folder.ts',
    code: "if (!isErrno(error, 'EEXIST', 'ENOTDIR'))",
    until: 'in the way.`);',
    why: 'It chooses the error for a location that cannot be a folder, which no clause names.',
  },
  { file: 'folder.ts', code: 'force: true', why: 'The folder exists, and is removed only once.' },
  {
    file: 'lock.ts',
    code: '(caller) => caller.destroy()',
    why: 'The caller closes the connection too.',
  },
  {
    file: 'lock.ts',
    code: "''",
    replacement: '"Stryker was here!"',
    why: 'Nothing reads the file that stands for the socket.',
  },
  {
    file: 'lock.ts',
    code: '{ bigint: true }',
    why: 'Each process gets the same number for the same folder.',
  },
  {
    file: 'lock.ts',
    code: 'Buffer.byteLength(folder) <= MAX_FOLDER_PATH_BYTES',
    replacement: 'false',
    why: 'A link is also used for a path that is short enough.',
  },
  {
    file: 'lock.ts',
    code: 'Buffer.byteLength(folder) <= MAX_FOLDER_PATH_BYTES',
    replacement: 'Buffer.byteLength(folder) < MAX_FOLDER_PATH_BYTES',
    why: 'A link is also used for a path that is short enough.',
  },
  { file: 'lock.ts', code: 'await rm(link, { force: true })', why: 'The link exists.' },
  {
    file: 'lock.ts',
    code: 'finally {\n    socket.destroy();',
    until: '}',
    why: 'The holder closes the connection too.',
  },
  {
    file: 'system-calls.ts',
    code: 'export function setMode',
    until: 'rmdirSync(probe);\n  }\n}',
    why: 'It keeps other users out of the folder, which is not a promise of the port.',
  },
  {
    file: 'folder.ts',
    code: 'catch (error) {\n      throw storageError(error, tmpdir());',
    until: '}',
    why: 'The port promises nothing for a temporary folder that cannot be made.',
  },
  {
    file: 'folder.ts',
    code: "catch (error) {\n      if (!isErrno(error, 'EEXIST'",
    until: 'in the way.`);\n    }',
    replacement: '{}',
    why: 'The port promises nothing for a location that cannot be a folder.',
  },
  {
    file: 'lock.ts',
    code: 'force: true });\n      throw error;',
    replacement: 'false',
    why: 'The claim exists.',
  },
  {
    file: 'lock.ts',
    code: '[id, id + OUTSIDE]',
    replacement: '[]',
    why: 'The entry of a closed socket stays, and the next lock removes it.',
  },
  {
    file: 'lock.ts',
    code: "'.lock', name), { force",
    replacement: '""',
    why: 'The entry of a closed socket stays, and the next lock removes it.',
  },
  {
    file: 'lock.ts',
    code: 'finally {\n    await rm(link',
    until: '});\n  }',
    replacement: '{}',
    why: 'A link that nothing uses stays in /tmp.',
  },
];

const sqlite = [
  { file: 'index.ts', code: "'sqlite-storage-'", why: 'The name of a temporary folder is free.' },
  { file: 'index.ts', code: '{\n        cause,\n      }', why: 'No clause asks for a cause.' },
  { file: 'index.ts', code: '{ cause }', why: 'No clause asks for a cause.' },
  {
    file: 'index.ts',
    code: 'bytes.length === 0',
    replacement: 'false',
    why: 'The query then copies no bytes.',
  },
  { file: 'index.ts', code: 'force: true', why: 'The folder exists, and is removed only once.' },
  {
    file: 'index.ts',
    code: 'if (isOpen) await commit()',
    replacement: 'true',
    why: 'A second close commits again, which only syncs other files early.',
  },
  {
    file: 'index.ts',
    code: "if (database.inTransaction) database.exec('COMMIT')",
    replacement: 'false',
    why: 'Closing then rolls back what was not synced, as the spec allows.',
  },
  {
    file: 'index.ts',
    code: "database.exec('COMMIT')",
    replacement: '""',
    why: 'Closing then rolls back what was not synced, as the spec allows.',
  },
];

/** See `subjects.js`. */
export const storages = [
  {
    name: 'memory',
    port: 'storage',
    files: ['packages/storage-memory/src'],
    // Small enough for the clauses that fill a storage.
    module: `import { memory } from './packages/storage-memory/src/index.ts';
      export default () => memory({ capacityBytes: 2 ** 24 });`,
    harmless: memory,
  },
  {
    name: 'disk',
    port: 'storage',
    files: ['packages/storage-disk/src'],
    module: `import { useWindowsDrive } from './scripts/mutation/subjects/windows-drive.js';
      export { default } from './packages/storage-disk/src/index.ts';
      useWindowsDrive();`,
    harmless: disk,
  },
  {
    name: 'sqlite',
    port: 'storage',
    files: ['examples/sqlite-storage'],
    module: "export { default } from './examples/sqlite-storage/index.ts';",
    harmless: sqlite,
  },
];
