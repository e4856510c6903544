/* What the clauses read from a launcher and its folder, and compare. */
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { AttemptId, LocalJob, MapOutput, TaskLauncher } from '@howdah/contracts';
import { expectBytes, expectCode, expectEqual } from '../expect.js';
import { KIB, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import type { Started } from './attempts.js';
import { runOnReference, type Launch, type LauncherSubject } from './subject.js';

/** Takes every chunk, and copies none, so that a chunk that changes later is noticed. */
export async function chunksOf({ chunks }: MapOutput): Promise<Uint8Array[]> {
  const kept: Uint8Array[] = [];
  for await (const chunk of chunks) kept.push(chunk);
  return kept;
}

/** The right bytes of each partition of a map's output. */
export async function rightOutput(
  subject: LauncherSubject,
  job: LocalJob,
  launch?: Launch,
): Promise<Uint8Array[]> {
  return partitionsOf(subject.reference, job, await runOnReference(subject, job, launch));
}

/** The bytes of each partition of the output of a map that has ended. */
export async function partitionsOf(
  launcher: TaskLauncher,
  { reduces }: LocalJob,
  { attempt }: Started,
): Promise<Uint8Array[]> {
  const read = async (partition: number): Promise<Uint8Array> =>
    Buffer.concat(await chunksOf(await launcher.mapOutput(attempt, partition)));
  return Promise.all(upTo(reduces).map(read));
}

/** Reads one partition of a map's output, and compares it. */
export async function expectPartition(
  launcher: TaskLauncher,
  attempt: AttemptId,
  partition: number,
  expected: Uint8Array,
): Promise<void> {
  const output = await launcher.mapOutput(attempt, partition);
  const what = `Partition ${partition} of ${attempt}`;
  expectEqual(`${what}: sizeBytes`, output.sizeBytes, expected.length);
  expectBytes(what, Buffer.concat(await chunksOf(output)), expected);
}

/** Reads each partition in turn, and compares it. */
export async function expectOutput(
  launcher: TaskLauncher,
  attempt: AttemptId,
  expected: readonly Uint8Array[],
): Promise<void> {
  for (const [partition, bytes] of expected.entries())
    await expectPartition(launcher, attempt, partition, bytes);
}

/** Expects `NOT_FOUND`. `of` says in words which attempt it is. */
export function expectNoOutput(
  of: string,
  launcher: TaskLauncher,
  attempt: AttemptId,
  partition = 0,
): Promise<unknown> {
  return expectCode(
    `mapOutput of ${of}`,
    () => launcher.mapOutput(attempt, partition),
    'NOT_FOUND',
  );
}

/** Waits for an attempt that a clause needs only in order to check something else. */
export async function succeeded(started: Started): Promise<Started> {
  await underClause('LAUNCH-1', () => started.ended);
  return started;
}

/** Compares the last `statusUpdate` of two attempts of one task. */
export function expectSameLastStatus(actual: Started, expected: Started): void {
  const [last, right] = [actual, expected].map(({ calls }) => calls.statusUpdate.at(-1)?.[0]);
  for (const field of ['phase', 'progress', 'message', 'mapOutputChecksum', 'files'] as const)
    expectEqual(`In the last update, \`${field}\``, last?.[field], right?.[field]);
  expectEqual(
    'In the last update, the number of counters',
    last?.counters.length,
    right?.counters.length,
  );
  for (const [index, counter] of right!.counters.entries())
    expectEqual(`In the last update, counter ${index}`, last?.counters[index], counter);
}

/** The size of each file below a folder, by its path there. A link is not followed. */
export function filesBelow(directory: string, prefix = ''): [string, number][] {
  return namesIn(directory).flatMap((name) => {
    const status = lstatSync(join(directory, name), { throwIfNoEntry: false });
    if (status?.isDirectory()) return filesBelow(join(directory, name), `${prefix}${name}/`);
    return status?.isFile() ? [[prefix + name, status.size]] : [];
  });
}

/** The files below a folder that are too large to be a short log or a launcher's own notes. */
export function largeFilesBelow(directory: string): [string, number][] {
  return filesBelow(directory).filter(([, sizeBytes]) => sizeBytes > 8 * KIB);
}

/** How many folders below this one hold nothing. */
export function countEmptyFolders(directory: string): number {
  const folders = namesIn(directory)
    .map((name) => join(directory, name))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory());
  const countIn = (path: string): number =>
    namesIn(path).length === 0 ? 1 : countEmptyFolders(path);
  return folders.reduce((sum, path) => sum + countIn(path), 0);
}

function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch (error) {
    if (existsSync(directory)) throw error;
    return [];
  }
}
