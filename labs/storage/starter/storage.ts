import { HowdahError, type Storage } from 'howdah';

const CAPACITY_BYTES = 64 * 1024 * 1024;

async function notWritten(method: string): Promise<never> {
  throw new HowdahError('UNSUPPORTED', `${method} is not written yet.`);
}

export default function modelDisk(): Storage {
  return {
    // Step 1
    create: (_name) => notWritten('create'),
    append: (_name) => notWritten('append'),
    read: (_name, _offset, _length) => notWritten('read'),
    size: (_name) => notWritten('size'),
    // Step 2
    truncate: (_name, _sizeBytes) => notWritten('truncate'),
    // Step 4
    rename: (_from, _to) => notWritten('rename'),
    delete: (_name) => notWritten('delete'),
    list: () => notWritten('list'),
    // Step 5
    space: async () => ({ capacityBytes: CAPACITY_BYTES, freeBytes: CAPACITY_BYTES }),
    // Step 6
    lock: () => notWritten('lock'),
    close: () => notWritten('close'),
    // Step 7
    crash: () => notWritten('crash'),
  };
}
