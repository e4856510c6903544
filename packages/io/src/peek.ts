import { concatBytes } from './bytes.js';

/** A stream whose first bytes have been looked at. Loop over it or close it, to free its source. */
export interface PeekedStream extends AsyncIterable<Uint8Array> {
  /** Its first bytes. A loop gives them too. */
  readonly head: Uint8Array;
  /** Closes the source without reading the rest. */
  close(): Promise<void>;
}

/** Reads the first `count` bytes of a stream, or all of a shorter one, without using them up. */
export async function peek(
  chunks: AsyncIterable<Uint8Array>,
  count: number,
): Promise<PeekedStream> {
  const source = chunks[Symbol.asyncIterator]();
  const held: Uint8Array[] = [];
  for (let heldBytes = 0, step; heldBytes < count && !(step = await source.next()).done;) {
    held.push(step.value);
    heldBytes += step.value.length;
  }
  const close = async (): Promise<void> => void (await source.return?.());
  return {
    head: concatBytes(held.map((chunk) => chunk.subarray(0, count))).subarray(0, count),
    close,
    [Symbol.asyncIterator]: () => ({
      next: async () => (held.length > 0 ? { value: held.shift()! } : source.next()),
      return: () => close().then(() => ({ done: true, value: undefined })),
    }),
  };
}
