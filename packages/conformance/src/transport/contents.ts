import { gzipSync } from 'node:zlib';
import { MAX_FRAME_BYTES } from '@howdah/contracts';
import { KIB, MIB, payload, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import { expectDelivered, frameMaker, type Ends } from './deliveries.js';
import { clause, eitherSender, inCase } from './subject.js';
import { startCounting } from './counting.js';

const TEXTS = [
  ...['\r\n', '\n\n', '\r\n\r\n', '0\r\n\r\n', '\r\n.\r\n', '\\n', '\\\\', ' a ', '==', '%00'],
  ...['\ufeffa', '\ufffd', '{}', '[]', '""', 'null', '{"type":"close"}', '3:abc,', '--\r\n'],
  ...['ping', 'pong', 'close', 'end', 'eof', 'fin', 'bye', 'ack', 'hello'].flatMap((word) => [
    word,
    word.toUpperCase(),
    `__${word}__`,
  ]),
  ...['GET / HTTP/1.1\r\n\r\n', 'data: a\n\n'],
];
/** Lengths, magic numbers, escapes, and what is not UTF-8. */
const HEX = [
  ...['00000000', '00000001', '01000000', '0000000141', '0100000041', 'ffffffff', 'fffffffe'],
  ...[
    '7fffffff',
    '80000000',
    'deadbeef',
    'cafebabe',
    '1f8b08',
    '789c',
    '8800',
    '8900',
    'c0dbdcdbdd',
  ],
  ...['7e7d5e7d5d', 'c328', 'eda080', 'fffe', 'feff'],
];

/** For each kind of content, frames that a transport might take for something else. */
const contents: Readonly<Record<string, () => Uint8Array[]>> = {
  'each value as the only byte': () => upTo(256).map((value) => Uint8Array.of(value)),
  'each value as the first byte': () => withEachValue((frame, value) => frame.fill(value, 0, 1)),
  'each value as the last byte': () => withEachValue((frame, value) => frame.fill(value, -1)),
  'each value as every byte': () => withEachValue((frame, value) => frame.fill(value)),
  'each pair of values': () => [new Uint8Array(Uint16Array.from(upTo(2 ** 16)).buffer)],
  'delimiters and headers': () =>
    [
      ...TEXTS.map((text) => Buffer.from(text)),
      ...HEX.map((hex) => Buffer.from(hex, 'hex')),
    ].flatMap((mark) => [mark, Buffer.concat([mark, payload(9), mark, payload(9), mark])]),
  'the same frame again': () => upTo(20).map(() => payload(40)),
  'what compresses well, or is compressed': () => [
    new Uint8Array(2 * MIB),
    gzipSync(new Uint8Array(10 * KIB)),
    gzipSync(payload(10 * KIB)),
  ],
};

function withEachValue(change: (frame: Uint8Array, value: number) => Uint8Array): Uint8Array[] {
  return [2, 4, 8, 1100].flatMap((sizeBytes) =>
    upTo(256).map((value) => change(payload(sizeBytes, value), value)),
  );
}

/** Sizes at which a length needs another byte, or a frame and its header just fill a buffer. */
function edgeSizes(): number[] {
  const powers = upTo(25).map((power) => 2 ** power);
  const round = [
    ...upTo(6).flatMap((power) => upTo(9).map((digit) => (digit + 1) * 10 ** power)),
    ...[1e6, 2e6, 5e6, 1e7, 16e6, 65_507, 2 * 65_535, 10 * KIB, 100 * KIB, 10 * MIB],
    ...powers.filter((size) => size <= MIB).map((size) => 3 * size),
  ];
  const stepsNear = (size: number): number[] =>
    size <= 128 * KIB ? upTo(19).map((step) => step - 16) : [-4, -1, 0, 1];
  const all = [
    ...powers.flatMap((size) => stepsNear(size).map((step) => size + step)),
    ...round.flatMap((size) => (size < MIB ? [size - 1, size, size + 1] : [size])),
  ];
  return [...new Set(all)]
    .filter((size) => size >= 0 && size <= MAX_FRAME_BYTES)
    .sort((a, b) => a - b);
}

/** What a frame may hold, and how large it may be. */
export const contentClauses = [
  clause({
    id: 'NET-29',
    level: 'MUST',
    text: 'A frame may hold any bytes, with any value first or last, even if they look like a delimiter, a header or a control message. It may be a `Buffer`.',
    reason: "Frames carry users' files, so every sequence of bytes occurs sooner or later.",
    examples: eitherSender,
    async check({ pair }, { sender }) {
      const ends = await pair(sender);
      for (const [kind, make] of Object.entries(contents)) {
        await inCase(`With ${kind}`, () => expectDelivered(ends, make()));
      }
    },
  }),
  clause({
    id: 'NET-34',
    level: 'MUST',
    text: 'A frame of any size from 0 to `MAX_FRAME_BYTES` arrives, whether or not another follows it.',
    reason: "A file's last packet can have any size, and its sender then waits for the answer.",
    isCostly: true,
    examples: eitherSender,
    async check({ pair }, { sender }) {
      const hasTime = startCounting();
      const frameOf = frameMaker(MAX_FRAME_BYTES);
      const edges = edgeSizes();
      const together = [...upTo(2100), ...edges.filter((size) => size < 70 * KIB)];
      const ends = await pair(sender);
      await underClause('NET-10', () =>
        expectDelivered(
          ends,
          together.map((size, index) => frameOf(index, size)),
        ),
      );

      const left = edges.values();
      async function sendOneAtATime(own: Ends): Promise<void> {
        for (const size of left) {
          if (!hasTime()) return;
          await inCase(`With ${size} bytes`, () => expectDelivered(own, [frameOf(size, size)]));
        }
        // This shows anything that the last one has left behind.
        await expectDelivered(own, [frameOf(0, 1)]);
      }
      // Several share the work, since each frame may wait for a timer.
      await Promise.all(upTo(4).map(async () => sendOneAtATime(await pair(sender))));
    },
  }),
];
