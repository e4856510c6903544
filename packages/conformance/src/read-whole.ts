import type { ByteRange, FileSystem } from '@howdah/contracts';

/** A file or a range of it, in one array. Each chunk is copied as it comes. */
export async function readWhole(
  fs: FileSystem,
  path: string,
  range?: ByteRange,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of fs.read(path, range)) chunks.push(new Uint8Array(chunk));
  return Buffer.concat(chunks);
}
