import {
  checkByteCounts,
  HowdahError,
  isCanonicalPath,
  parentPath,
  type FileSystem,
} from '@howdah/contracts';

const fail = (code, path) => {
  throw new HowdahError(code, `${code}: ${path}`);
};
const CHUNK_BYTES = 2 ** 20;

/** A correct file system for the broken ones to wrap. A crash loses the files that are open. */
export function memoryFileSystem() {
  const nodes = new Map<string, { bytes?: Uint8Array; blockSizeBytes?: number; isOpen?: boolean }>([
    ['/', {}],
  ]);
  const find = (path) => (isCanonicalPath(path) ? nodes.get(path) : fail('INVALID_ARGUMENT', path));
  const get = (path) => find(path) ?? fail('NOT_FOUND', path);
  const getFile = (path) => (get(path).bytes ? get(path) : fail('IS_A_DIRECTORY', path));
  const below = (path) => [...nodes.keys()].filter((other) => other.startsWith(`${path}/`));

  function makeDirectory(path) {
    if (find(path)?.bytes) fail('NOT_A_DIRECTORY', path);
    if (find(path)) return;
    makeDirectory(parentPath(path));
    nodes.set(path, {});
  }

  function status(path) {
    const { bytes, blockSizeBytes = 0 } = get(path);
    const type = bytes ? ('file' as const) : ('directory' as const);
    const [sizeBytes, replication] = bytes ? [bytes.length, 1] : [0, 0];
    return { path, type, sizeBytes, blockSizeBytes, replication, modifiedMs: Date.UTC(2026) };
  }

  const fileSystem: FileSystem = {
    scheme: 'memory',
    status: async (path) => status(path),
    async list(path) {
      if (get(path).bytes) return [status(path)];
      const children = [...nodes.keys()].filter((one) => one !== '/' && parentPath(one) === path);
      return children.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))).map(status);
    },
    async mkdirs(path, { makeParents = true } = {}) {
      if (find(path)?.bytes) fail('ALREADY_EXISTS', path);
      if (!makeParents) get(parentPath(path));
      makeDirectory(path);
    },
    async create(path, { overwrite, makeParents = true, blockSizeBytes = 1024 } = {}) {
      if (!makeParents) get(parentPath(path));
      if (find(path) && getFile(path) && !overwrite) fail('ALREADY_EXISTS', path);
      makeDirectory(parentPath(path));
      const file = { bytes: new Uint8Array(0), blockSizeBytes, isOpen: true };
      nodes.set(path, file);
      const write = async (data) =>
        void (file.bytes = file.isOpen ? Buffer.concat([file.bytes, data]) : fail('CLOSED', path));
      let isAborted = false;
      return {
        write,
        async close() {
          if (isAborted) fail('CLOSED', path);
          file.isOpen = false;
        },
        async abort() {
          isAborted ||= file.isOpen;
          file.isOpen = false;
        },
      };
    },
    async *read(path, { offset = 0, length = Infinity } = {}) {
      checkByteCounts({ offset, length });
      const bytes = getFile(path).bytes.subarray(offset, offset + length);
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
        yield bytes.subarray(at, at + CHUNK_BYTES);
      }
    },
    async rename(from, to) {
      const isTaken = find(to) !== undefined;
      get(from);
      if (from === '/' || to.startsWith(`${from}/`)) fail('INVALID_ARGUMENT', from);
      if (isTaken) fail('ALREADY_EXISTS', to);
      if (get(parentPath(to)).bytes) fail('NOT_A_DIRECTORY', to);
      for (const path of [from, ...below(from)]) {
        nodes.set(to + path.slice(from.length), get(path));
        nodes.delete(path);
      }
    },
    async delete(path, { recursive } = {}) {
      if (path === '/') fail('INVALID_ARGUMENT', path);
      if (!find(path)) return false;
      if (!recursive && below(path).length > 0) fail('DIRECTORY_NOT_EMPTY', path);
      for (const other of below(path)) nodes.delete(other);
      return nodes.delete(path);
    },
    async blockLocations(path) {
      const { bytes, blockSizeBytes } = getFile(path);
      return Array.from({ length: Math.ceil(bytes.length / blockSizeBytes) }, (_, index) => ({
        offset: index * blockSizeBytes,
        sizeBytes: Math.min(blockSizeBytes, bytes.length - index * blockSizeBytes),
        nodes: [{ host: 'node1', rack: '/rack1' }],
      }));
    },
  };

  async function crash() {
    for (const [path, { isOpen }] of nodes) if (isOpen) nodes.delete(path);
    return fileSystem;
  }
  return { fileSystem, root: '/', crash };
}
