/*
 * Zstandard, through its reference decoder in WebAssembly. Hadoop adds no framing to it. The decoder
 * checks each frame's checksum, and passes over skippable frames.
 */
import { HowdahError } from '@howdah/contracts';
import {
  truncated,
  needsDictionary,
  OUTPUT_BYTES,
  readingCodec,
  type CompressionCodec,
} from './codec.js';
import { parsing, type Parsing, type Source } from './parser.js';

/** The part of the decoder's C interface that is used. A pointer is an offset in `memory`. */
interface Library {
  readonly memory: { readonly buffer: ArrayBuffer };
  malloc(sizeBytes: number): number;
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): void;
  /** Returns 0 at the end of a frame, and the negative of an error's code. */
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

const INPUT_BYTES = 128 * 1024;
/** `ZSTD_inBuffer` and `ZSTD_outBuffer` are each a pointer, a size and a position. */
const BUFFER_FIELDS = 3;
/** By the decoder's error codes. */
const ERRORS: Record<number, () => Error> = {
  10: () => new Error('a header in it is wrong'),
  16: () =>
    new HowdahError(
      'CORRUPT_DATA',
      'It needs a window of over 128 MiB. Pack it again without --long.',
    ),
  22: () => new Error('its checksum is wrong'),
  32: needsDictionary,
};

/** Hadoop's `ZStandardCodec`, for reading. Several files joined into one are read in turn. */
export const zstd: CompressionCodec = readingCodec(
  { name: 'zstd', className: 'org.apache.hadoop.io.compress.ZStandardCodec', extension: '.zst' },
  () => parsing(readFrames),
  async () => void (decoder = await loadDecoder()),
);

let decoder: Decoder;

/** The library's own streaming call never ends on damaged data, so only its module is used. */
async function loadDecoder(): Promise<Decoder> {
  const { ZSTDDecoder } = await import('zstddec/stream');
  const loader = new ZSTDDecoder();
  const start = loader._init;
  let library!: Library;
  loader._init = (loaded: { instance: { exports: unknown } }) => {
    start(loaded as never);
    library = loaded.instance.exports as Library;
  };
  await loader.init();
  return new Decoder(library);
}

function* readFrames(source: Source): Parsing {
  const context = decoder.library.ZSTD_createDCtx();
  try {
    let isBetweenFrames = false;
    while (yield* source.has(1)) {
      let input = yield* source.takeUpTo(INPUT_BYTES);
      for (let hasMore = true; hasMore;) {
        const step = decoder.step(context, input);
        input = input.subarray(step.readBytes);
        isBetweenFrames = step.hasFrameEnded;
        hasMore = input.length > 0 || (step.output.length === OUTPUT_BYTES && !isBetweenFrames);
        if (step.output.length > 0) yield step.output;
      }
    }
    if (!isBetweenFrames) throw truncated();
  } finally {
    decoder.library.ZSTD_freeDCtx(context);
  }
}

/** Carries bytes to and from the library's memory. Streams share it, since a step leaves nothing there. */
class Decoder {
  private readonly inputAt: number;
  private readonly outputAt: number;
  private readonly fieldsAt: number;

  constructor(readonly library: Library) {
    this.inputAt = library.malloc(INPUT_BYTES);
    this.outputAt = library.malloc(OUTPUT_BYTES);
    this.fieldsAt = library.malloc(2 * BUFFER_FIELDS * 4);
  }

  /** Decompresses until the input is used up, the output is full or a frame ends. */
  step(
    context: number,
    input: Uint8Array,
  ): { readBytes: number; output: Uint8Array; hasFrameEnded: boolean } {
    const { library, inputAt, outputAt, fieldsAt } = this;
    // A view does not outlast a call, in which the memory may grow.
    const bytes = (): Uint8Array => new Uint8Array(library.memory.buffer);
    const fields = (): Uint32Array =>
      new Uint32Array(library.memory.buffer, fieldsAt, 2 * BUFFER_FIELDS);
    bytes().set(input, inputAt);
    fields().set([inputAt, input.length, 0, outputAt, OUTPUT_BYTES, 0]);
    const result = library.ZSTD_decompressStream(context, fieldsAt + BUFFER_FIELDS * 4, fieldsAt);
    if (result < 0) throw ERRORS[-result]?.() ?? new Error('it is damaged');
    const [, , readBytes = 0, , , writtenBytes = 0] = fields();
    const output = bytes().slice(outputAt, outputAt + writtenBytes);
    return { readBytes, output, hasFrameEnded: result === 0 };
  }
}
