/*
 * Starts instances of the WebAssembly kernel, whose source is in this package's `kernel/` folder.
 * Without it, the benchmark's `pairs` takes 48% longer.
 */
import { byteOrder, writables, type RawComparator } from '@howdah/io';
import type { RecordOrder } from '../../records.js';
import { KERNEL_BASE64 } from './binary.js';

/** A variable of the kernel. */
interface Global {
  readonly value: number;
}

/** What `kernel/index.ts` exports. Each is described where it is defined. */
export interface Kernel {
  readonly memory: { readonly buffer: ArrayBuffer };
  readonly ROWS: Global;
  setOrder(textKeys: boolean, textValues: boolean): void;

  readonly ENCODED: Global;
  readonly encodedEnd: Global;
  readonly encodedRecords: Global;
  encodeRows(first: number, end: number): number;

  startBuffer(capacityBytes: number, maxEntries: number, shortPairBytes: number): void;
  heldEntries(): number;
  heldBytes(): number;
  batchAddress(): number;
  addEntries(count: number, findsCopies: boolean): number;
  shortBatchAddress(): number;
  addShortPairs(count: number): void;
  listEntries(): number;
  clearBuffer(): void;
  startSort(list: number, count: number): void;
  continueSort(sortsValues: boolean): 0 | 1;
  sortedRows(): number;

  readonly emptiedSource: Global;
  startMerge(sourceCount: number, windowBytes: number): void;
  windowOf(source: number): number;
  fillWindow(source: number, length: number): 0 | 1;
  takenBytes(source: number): number;
  playAll(): void;
  replay(): void;
  mergeRows(): number;
}

/** TypeScript declares this only for browsers. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  CompileError: ErrorConstructor;
  Memory: new (pages: { initial: number; maximum: number }) => object;
  Instance: new (module: object, imports: object) => { readonly exports: Kernel };
};

const PAGE_BYTES = 64 * 1024;
/** For the kernel's own variables and batches. */
const OWN_PAGES = 4;

let compiled: object | undefined;

/**
 * A kernel with memory of its own, or nothing if this process cannot have one. Each reserves 10 GiB of
 * addresses, which `ulimit -v` may forbid. An old processor cannot run it, and nor can `node --jitless`.
 * @param sizeBytes - At least what it will allocate. Once any memory has grown, V8 checks every use of every typed array.
 */
export function startKernel(sizeBytes: number): Kernel | undefined {
  if (typeof WebAssembly === 'undefined') return undefined;
  try {
    compiled ??= new WebAssembly.Module(Uint8Array.from(atob(KERNEL_BASE64), toByte));
    const pages = OWN_PAGES + Math.ceil(sizeBytes / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    return new WebAssembly.Instance(compiled, { env: { memory } }).exports;
  } catch (error) {
    if (error instanceof RangeError || error instanceof WebAssembly.CompileError) return undefined;
    throw error;
  }
}

/** Whether a kernel can sort and merge in `order`. It knows those of the default codecs and of `Text`. */
export function isKernelOrder({ key, exactKey, value }: RecordOrder): boolean {
  return !exactKey && [key, value].every((order) => order === byteOrder || isText(order));
}

/** Makes a kernel use an order that it knows. */
export function useOrder(kernel: Kernel, { key, value }: RecordOrder): void {
  kernel.setOrder(isText(key), isText(value));
}

function isText(order: RawComparator): boolean {
  return order === writables.text.order;
}

function toByte(character: string): number {
  return character.charCodeAt(0);
}
