import { HowdahError } from '@howdah/contracts';
import type { CompressionCodec } from './compression/codec.js';
import { compressionOf } from './compression/lookup.js';
import { HEAD_BYTES, kindOf, type FileKind } from './file-kinds.js';
import { peek, type PeekedStream } from './peek.js';
import { markedEncoding } from './text-stream.js';

/**
 * The content of a file of text, decompressed if its name calls for that.
 * @throws `CORRUPT_DATA` if the file, or what is compressed in it, is in a well-known other format.
 */
export async function openContent(
  path: string,
  stored: AsyncIterable<Uint8Array>,
): Promise<PeekedStream> {
  return decompressText(path, await peek(stored, HEAD_BYTES), compressionOf(path));
}

/** As {@link openContent}, with a codec that the caller has chosen. */
export async function decompressText(
  path: string,
  stored: PeekedStream,
  codec: CompressionCodec | undefined,
): Promise<PeekedStream> {
  await refuseOtherKind(path, stored, codec, ({ description, remedy, codecs }) =>
    codecs
      ? `It is ${description}, but its name does not say so. ${remedy}`
      : `It is ${description}, not text. ${remedy}`,
  );
  if (!codec) return stored;
  const content = await peek(codec.decompress(stored), HEAD_BYTES);
  await refuseOtherKind(path, content, undefined, ({ description, remedy, codecs }) =>
    codecs
      ? `It is compressed twice, and Howdah unpacks a file only once. Unpack its ${codec.name} first.`
      : `Inside its ${codec.name} it is ${description}, not text. ${remedy}`,
  );
  return content;
}

async function refuseOtherKind(
  path: string,
  stream: PeekedStream,
  expected: CompressionCodec | undefined,
  explain: (kind: FileKind) => string,
): Promise<void> {
  const kind = markedEncoding(stream.head) ? undefined : kindOf(path, stream.head);
  if (!kind || (expected && kind.codecs?.includes(expected.name))) return;
  await stream.close();
  throw new HowdahError('CORRUPT_DATA', explain(kind));
}
