import { expectEqual } from '../expect.js';
import { payload, payloads, upTo } from '../payloads.js';
import { expectFile, expectRange, put, setUp } from './files.js';
import { Restartable } from './restarts.js';
import { clause } from './subject.js';

const POWERS_OF_TWO = upTo(14).map((power) => 2 ** (power + 7));
const ROUND_NUMBERS = [100, 500, 1000, 1500, 4000, 5000, 8000, 10_000, 50_000, 64_000, 1e5, 1e6];
const around = (size: number): number[] => [size - 1, size, size + 1];
/** Sizes that reach `size` together with a header of up to 70 bytes. */
const justBelow = (size: number): number[] => upTo(72).map((index) => size + 1 - index);

/** Starts and ends that a storage might take for its own: gzip, a byte order mark, JSON, line ends. */
const MARKS = ['1f8b08', 'efbbbf', '7b7d', '0d0a', '0a', '20', '00000000', 'ffffffff'];

/** The appends of each input. */
const APPENDS = {
  'every first and last byte': () =>
    upTo(512).map((index) => payload(5, index).with(index < 256 ? 0 : -1, index % 256)),
  'every single byte': () => upTo(256).map((byte) => Uint8Array.of(255 - byte)),
  'long runs of one byte': () => [0, 255, 0].map((byte) => new Uint8Array(140_000).fill(byte)),
  'every small size': () => payloads(upTo(300)),
  'sizes around powers of two': () => payloads(POWERS_OF_TWO.slice(0, -1).flatMap(around)),
  'sizes around 1 MiB': () => payloads(around(2 ** 20)),
  'sizes around round numbers': () => payloads(ROUND_NUMBERS.flatMap(around)),
  'sizes just below a page': () => payloads([512, 1024, 4096, 8192, 16_384].flatMap(justBelow)),
  'sizes just below 64 KiB': () => payloads(justBelow(2 ** 16)),
  'appends that end around each of those': () => {
    const ends = [...POWERS_OF_TWO, ...ROUND_NUMBERS].sort((a, b) => a - b).flatMap(around);
    return payloads(ends.map((end, index) => end - (ends[index - 1] ?? 0)));
  },
} satisfies Record<string, () => Uint8Array[]>;

/** Numbers and bytes that are easy to get wrong. */
export const edgeClauses = [
  clause({
    id: 'STORE-36',
    level: 'SHOULD',
    text: '`Infinity` is more than any file has. As a length it reads to the end, and as an offset it gives no bytes.',
    reason:
      '`checkByteCounts` allows it, and it is the plain way to read a whole file. No daemon relies on it.',
    async check({ storage }) {
      await setUp(storage, 'a', payload(5));
      await expectRange(storage, 'a', payload(5), 2, Infinity);
      await expectRange(storage, 'a', payload(5), Infinity, 1);
      await expectRange(storage, 'a', payload(5), Infinity, Infinity);
    },
  }),
  clause<{ appends: keyof typeof APPENDS | 'marks at both ends of files' }>({
    id: 'STORE-37',
    level: 'MUST',
    text: 'No byte and no size is special. An append or a file may start and end with any bytes, and have any size.',
    reason:
      "A block may end in zeros, hold what looks like the storage's own markers, or exactly fill one of its buffers.",
    isCostly: true,
    examples: [...Object.keys(APPENDS), 'marks at both ends of files'].map((appends) => ({
      appends: appends as keyof typeof APPENDS,
    })),
    async check(subject, { appends }) {
      const restartable = await Restartable.open(subject);
      if (appends === 'marks at both ends of files') return expectMarksKept(restartable);
      const { storage } = restartable;
      const chunks = APPENDS[appends]();
      const bytes = Buffer.concat(chunks);
      // Where the file's size is the point, it is also closed and opened at each size.
      const reopensFile = appends.startsWith('appends that end');
      let [writer, end] = [await storage.create('a'), 0];
      for (const chunk of chunks) {
        await writer.append(chunk);
        if (reopensFile) writer = await writer.close().then(() => storage.append('a'));
        end += chunk.length;
        expectEqual("size('a')", await storage.size('a'), end);
        await expectRange(
          storage,
          'a',
          bytes.subarray(0, end),
          end - chunk.length,
          chunk.length + 1,
        );
      }
      await writer.close();
      await restartable.expectAlways((current) => expectFile(current, 'a', bytes));
    },
  }),
];

async function expectMarksKept(restartable: Restartable): Promise<void> {
  for (const [index, hex] of MARKS.entries()) {
    const mark = Buffer.from(hex, 'hex');
    const bytes = Buffer.concat([mark, payload(20, index), mark]);
    // Each is the last thing that was written when the storage is opened again.
    await put(restartable.storage, hex, bytes);
    await restartable.expectAlways((storage) => expectFile(storage, hex, bytes));
  }
}
