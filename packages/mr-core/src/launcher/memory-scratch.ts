import { HowdahError } from '@howdah/contracts';
import { ByteWriter } from '@howdah/io';
import type { Scratch } from './scratch.js';

/** Scratch space in memory, for a simulation or a browser tab. */
export function memoryScratch(): Scratch {
  const files = new Map<string, ByteWriter>();

  function fileNamed(name: string): ByteWriter {
    const file = files.get(name);
    if (!file) throw new HowdahError('NOT_FOUND', `There is no scratch file ${name}.`);
    return file;
  }

  return {
    async create(name) {
      const file = new ByteWriter();
      files.set(name, file);
      return { write: async (data) => file.writeBytes(data), close: async () => undefined };
    },
    open(name) {
      const bytes = fileNamed(name).written();
      return {
        read(into, offset) {
          if (offset + into.length > bytes.length) {
            throw new HowdahError('CORRUPT_DATA', `The scratch file ${name} ends too soon.`);
          }
          into.set(bytes.subarray(offset, offset + into.length));
        },
        close: () => undefined,
      };
    },
    async rename(from, to) {
      files.set(to, fileNamed(from));
      files.delete(from);
    },
    async delete(name) {
      files.delete(name);
    },
    async clear(keep = []) {
      for (const name of files.keys()) if (!keep.includes(name)) files.delete(name);
    },
  };
}
