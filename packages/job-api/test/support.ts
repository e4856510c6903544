import { autoKey, autoValue } from '@howdah/io';
import { computeSplits } from '../../mr-core/src/client/splits.js';

/** Just enough of a file system to split and read `files`, which it gives out in small chunks. */
export function fileSystemWith(files, chunkBytes = 4096) {
  const statusOf = (path) => ({
    path,
    type: path in files ? 'file' : 'directory',
    sizeBytes: files[path]?.length ?? 0,
    blockSizeBytes: 2 ** 26,
  });
  return {
    scheme: 'test',
    status: async (path) => statusOf(path),
    async list(folder) {
      const below = Object.keys(files).filter((path) => path.startsWith(`${folder}/`));
      const names = new Set(below.map((path) => path.slice(folder.length + 1).split('/')[0]));
      return [...names].map((name) => statusOf(`${folder}/${name}`));
    },
    blockLocations: async () => [],
    async *read(path, { offset = 0, length = Infinity } = {}) {
      const bytes = files[path].subarray(offset, offset + length);
      for (let at = 0; at < bytes.length; at += chunkBytes)
        yield bytes.subarray(at, at + chunkBytes);
    },
  };
}

/** The pairs that each map would get from `files`, in the order of the splits in their files. */
export async function readSplits(format, files, { conf = {}, splitBytes, chunkBytes } = {}) {
  const inFolder = Object.entries(files).map(([name, content]) => [
    `/in/${name}`,
    Buffer.from(content),
  ]);
  const fileSystem = fileSystemWith(Object.fromEntries(inFolder), chunkBytes);
  const whole = { ...conf, ...(splitBytes && { 'mapred.max.split.size': String(splitBytes) }) };
  const splits = await computeSplits(
    { fileSystems: [fileSystem] },
    [{ path: { scheme: 'test', path: '/in' }, format }],
    whole,
  );
  const maps = [];
  for (const split of splits.sort(
    (a, b) => a.file.path.localeCompare(b.file.path) || a.offset - b.offset,
  )) {
    const bytesFrom = (offset) => fileSystem.read(split.file.path, { offset });
    const pairs = [];
    for await (const batch of format.read({ split, conf: whole, bytesFrom, skipped() {} })) {
      for (let i = 0; i < batch.length; i++) pairs.push([batch.key(i), batch.value(i)]);
    }
    maps.push(pairs);
  }
  return maps;
}

/** All the pairs in `files`. */
export const readPairs = async (...args) => (await readSplits(...args)).flat();

/** All the values in one file. */
export async function readValues(format, content, options = {}) {
  return (await readPairs(format, { [options.name ?? 'file']: content }, options)).map(
    ([, value]) => value,
  );
}

/** The files, by name, that a task makes of `pairs`. */
export async function writePairs(format, pairs, { conf = {}, codecs = {} } = {}) {
  const files = {};
  async function create(name) {
    const chunks = [];
    return {
      write: async (data) => void chunks.push(Buffer.from(data)),
      close: async () => void (files[name] = Buffer.concat(chunks)),
    };
  }
  format.check?.(conf);
  const writer = await format.open({
    name: 'part',
    conf,
    codecs: { key: autoKey, value: autoValue, ...codecs },
    create,
  });
  for (const [key, value] of pairs) {
    writer.collect(key, value);
    if (writer.isFull) await writer.drain();
  }
  await writer.close();
  return files;
}

/** The configuration that compresses output in a SequenceFile's layout `type`. */
export function compressed(codec, type = 'RECORD') {
  return {
    'mapred.output.compress': 'true',
    'mapred.output.compression.codec': codec,
    'mapred.output.compression.type': type,
  };
}
