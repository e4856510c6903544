/* What a clause and its second process say to each other. */
import type { PortName } from '../adapter-modules.js';

/**
 * What a port's `remote.ts` exports as `serve`. It runs in the second process, and gives the methods
 * that a clause can call there. Their arguments, results and notes are copied as by `structuredClone`.
 * @param note - Tells the clause something without being asked, such as how far a loop has come.
 */
export type Serve<Factory> = (
  factory: Factory,
  note: (note: unknown) => void,
) => object | Promise<object>;

/** Which adapter the second process loads. */
export interface RemoteRequest {
  readonly port: PortName;
  /** From `resolveAdapterModule`. */
  readonly specifier: string;
}

/** A call of one of the methods that `serve` gave. */
export interface RemoteCall {
  readonly id: number;
  readonly method: string;
  readonly args: readonly unknown[];
}

/** What the second process sends. */
export type RemoteMessage =
  | { readonly kind: 'returned'; readonly id: number; readonly value: unknown }
  | {
      readonly kind: 'threw';
      readonly id: number;
      readonly problem: string;
      readonly code: string;
      readonly breaks?: string;
    }
  | { readonly kind: 'note'; readonly note: unknown }
  | { readonly kind: 'uncaught'; readonly stack: string };
