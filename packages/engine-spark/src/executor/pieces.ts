/*
 * Map output on its way through Spark's shuffle. A map's segment for a reducer is sorted, combined
 * and checksummed as usual, and is then cut into pieces. Spark promises no order, so each piece says
 * where it belongs: the map, the number of its attempt and the offset, in 4, 4 and 8 bytes.
 */
import { closeSync, constants, createReadStream, openSync, writeSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  attemptId,
  HowdahError,
  taskId,
  type LocalJob,
  type MapCompletion,
  type MapOutput,
  type TaskSpec,
} from '@howdah/contracts';
import { slicesOf } from '../protocols.js';

/** PySpark holds up to a thousand records before it looks at its memory. */
const PIECE_BYTES = 64 * 1024;
const HEAD_BYTES = 16;

/** One segment of a map's output, in pieces. */
export async function* piecesOf(
  { partition, attempt }: Pick<TaskSpec, 'partition' | 'attempt'>,
  { chunks }: MapOutput,
): AsyncGenerator<Uint8Array, void> {
  const head = Buffer.alloc(HEAD_BYTES);
  head.writeUInt32BE(partition, 0);
  head.writeUInt32BE(Number(attempt.split('_').at(-1)), 4);
  let offset = 0;
  for await (const chunk of chunks) {
    for (const run of slicesOf(chunk, PIECE_BYTES)) {
      head.writeBigUInt64BE(BigInt(offset), 8);
      offset += run.length;
      yield Buffer.concat([head, run]);
    }
  }
}

/**
 * Puts a reduce's pieces together again, in a file for each map, so that none of it stays in memory.
 * @returns Each map's completion, with its file as the address.
 * @throws `CORRUPT_DATA` if a map is missing.
 */
export async function joinPieces(
  job: Pick<LocalJob, 'id' | 'maps'>,
  pieces: AsyncIterable<Uint8Array>,
  directory: string,
): Promise<MapCompletion[]> {
  const maps = new Map<number, MapCompletion>();
  for await (const piece of pieces) {
    const head = Buffer.from(piece.subarray(0, HEAD_BYTES));
    const map = head.readUInt32BE(0);
    const attempt = attemptId(taskId(job.id, 'map', map), head.readUInt32BE(4));
    const address = join(directory, `output-of-${attempt}`);
    maps.set(map, { map, attempt, address });
    writeAt(address, piece.subarray(HEAD_BYTES), Number(head.readBigUInt64BE(8)));
  }
  if (maps.size === job.maps) return [...maps.values()];
  throw new HowdahError(
    'CORRUPT_DATA',
    `Spark brought output of ${maps.size} of ${job.maps} maps.`,
  );
}

/** A segment that {@link joinPieces} has left on this machine. */
export async function readJoined({ address }: MapCompletion): Promise<MapOutput> {
  // Opened only once the reduce has somewhere to put it.
  async function* chunks(): AsyncGenerator<Uint8Array, void> {
    yield* createReadStream(address!);
  }
  return { sizeBytes: (await stat(address!)).size, chunks: chunks() };
}

function writeAt(path: string, data: Uint8Array, offset: number): void {
  const file = openSync(path, constants.O_WRONLY | constants.O_CREAT);
  try {
    for (let at = 0; at < data.length;)
      at += writeSync(file, data, at, data.length - at, offset + at);
  } finally {
    closeSync(file);
  }
}
