/**
 * The low-level parts that Howdah's own formats and data path share. A program that reads or writes
 * files needs only the package's main entry.
 *
 * @example
 * ```ts
 * import { cloneBytes } from '@howdah/io/framework';
 *
 * cloneBytes(Uint8Array.of(1, 2, 3), 1, 3); // Uint8Array [2, 3]
 * ```
 *
 * @packageDocumentation
 */
export { ByteQueue } from './byte-queue.js';
export { findBytes, readInt32 } from './bytes.js';
export { Tag } from './codecs/auto-encoding.js';
export { cannotStore } from './codecs/codec.js';
export { jsonName, toJson } from './codecs/json.js';
export { tryPrintStored } from './fast/stored-json.js';
export {
  holdsOrder,
  isPlainObject,
  listingInOrder,
  objectInOrder,
  propertyNames,
} from './codecs/plain-objects.js';
export { byteOrderAfter } from './codecs/raw-comparator.js';
export { AsciiWindow } from './fast/ascii-window.js';
export { framingOf, type Framing } from './fast/framing.js';
export { findLineEnd } from './fast/line-ends.js';
export { cloneBytes, copyBytes } from './fast/short-copies.js';
export { openContent } from './file-content.js';
export { HeldLine } from './held-line.js';
export { collectBeforeLargeAllocations, LARGE_BYTES, makeRoomFor } from './large-buffers.js';
export type { PeekedStream } from './peek.js';
export {
  checkedReader,
  classPrinter,
  codecMetadata,
  longNumber,
  storedCodec,
  type Side,
} from './sequence-file/classes.js';
export {
  markedEncoding,
  markedEncodingOfBytes,
  notText,
  toUtf8,
  wideEncodingByZeros,
} from './text-stream.js';
