import { hasCode, HowdahError, messageOf, type ErrorCode } from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';
import type { Query } from './query.js';

/** One request, from an authenticated caller. */
export interface Call {
  /** A client with the caller's rights. */
  readonly hdfs: HdfsClient;
  /** The path in HDFS. */
  readonly path: string;
  readonly query: Query;
  /** The bytes that are uploaded. The loop throws if they are cut off. */
  readonly body: AsyncIterable<Uint8Array>;
}

/** What an operation answers. With neither `json` nor `stream`, the body is empty. */
export interface Answer {
  /** 200 by default. */
  readonly status?: number;
  /** Besides those that every reply has. */
  readonly headers?: Readonly<Record<string, string | number>>;
  /** A small body. */
  readonly json?: unknown;
  /** A body of any size, which is pulled no faster than the client reads. */
  readonly stream?: Started<Uint8Array | string>;
}

/** A stream whose first item has been taken. If it fails at once, an error status can still be sent. */
export interface Started<Item> {
  /** Absent if it is empty. */
  readonly first?: Item;
  readonly rest: AsyncGenerator<Item, void>;
}

/** Waits for the first item of a stream. */
export async function started<Item>(rest: AsyncGenerator<Item, void>): Promise<Started<Item>> {
  const { done, value } = await rest.next();
  return { first: done ? undefined : value, rest };
}

/** Operations, by a key such as `GET OPEN`. */
export type Operations = Readonly<Record<string, (call: Call) => Promise<Answer | void>>>;

/** `{"boolean": ...}`, which is false if `work` fails with one of `refusals`. */
export async function booleanAnswer(
  work: Promise<unknown>,
  ...refusals: ErrorCode[]
): Promise<Answer> {
  const boolean = await work.then(
    (result) => result !== false,
    (error: unknown) => (hasCode(error, ...refusals) ? false : Promise.reject(error)),
  );
  return { json: { boolean } };
}

/** Hadoop has no exception for a directory in a file's place. Each operation uses another code. */
export function directoryAs(code: ErrorCode): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, 'IS_A_DIRECTORY') ? new HowdahError(code, messageOf(error)) : error;
  };
}
