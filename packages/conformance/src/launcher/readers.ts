/* Readers of map output that a clause holds at some point, while something else happens. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { AttemptId, MapOutput, TaskLauncher } from '@howdah/contracts';
import { expectBytes } from '../expect.js';
import { KIB } from '../payloads.js';
import { sizedJob } from './jobs.js';
import { chunksOf, rightOutput, succeeded } from './observations.js';
import type { LauncherSubject } from './subject.js';

/** A reader of one partition, which takes chunks only when it is told to. */
export class HeldReader {
  private readonly taken: Uint8Array[] = [];
  private readonly chunks: AsyncGenerator<Uint8Array, void>;

  constructor(private readonly output: MapOutput) {
    this.chunks = (async function* () {
      yield* output.chunks;
    })();
  }

  /** Takes chunks until it has this many bytes, or all. It does not ask for the end. */
  async take(sizeBytes: number): Promise<this> {
    for (let left = Math.min(sizeBytes, this.output.sizeBytes); left > 0;) {
      const { value } = await this.chunks.next();
      if (!value) break;
      this.taken.push(value);
      left -= value.length;
    }
    return this;
  }

  /** Reads to the end, and gives all that it has read. */
  async finish(): Promise<Uint8Array> {
    const rest = await chunksOf({ ...this.output, chunks: this.chunks });
    return Buffer.concat([...this.taken, ...rest]);
  }

  /** Leaves its loop. */
  async stop(): Promise<void> {
    await this.chunks.return();
  }
}

/** Calls `mapOutput`, and takes at least `sizeBytes` of the partition. */
export async function startReader(
  launcher: TaskLauncher,
  attempt: AttemptId,
  partition: number,
  sizeBytes: number,
): Promise<HeldReader> {
  return new HeldReader(await launcher.mapOutput(attempt, partition)).take(sizeBytes);
}

/** Expects a reader whose output has been removed to get the right bytes, or an error. */
export async function expectRightOrFailed(
  what: string,
  reading: Promise<Uint8Array>,
  right: Uint8Array,
): Promise<void> {
  const bytes = await reading.catch(() => undefined);
  if (bytes) expectBytes(`What ${what} got, with no error,`, bytes, right);
}

/** Gives a removal a moment, and no more, since it may wait for the readers that are held. */
export async function letRemovalRun(removal: Promise<unknown>): Promise<void> {
  await Promise.race([removal, sleep(200, undefined, { ref: false })]);
}

/** How many bytes a reader has taken when its output is removed. */
const STAGES = {
  'had not begun': 0,
  'had one chunk': 1,
  'had every byte': Infinity,
  'was still in mapOutput': undefined,
};

/** Each has a partition of its own, since an earlier read could fill a cache and hide a bug. */
const READERS = Object.entries(STAGES).flatMap(([stage, takenBytes]) =>
  [-1, 10, 300 * KIB].map((length) => ({ stage, takenBytes, length })),
);

/**
 * Runs a map of a new job, and calls `remove` while a reader is at each stage of a partition of
 * each size. The readers then go on.
 * @param expectGone - Checks one partition, once the readers and the removal have ended.
 */
export async function removeAmongReaders(
  subject: LauncherSubject,
  remove: (job: string) => Promise<unknown>,
  expectGone: (attempt: AttemptId, partition: number) => Promise<unknown>,
): Promise<void> {
  const { launcher } = subject;
  const job = sizedJob(
    subject,
    READERS.map(({ length }) => length),
  );
  const { attempt } = await succeeded(subject.start(job));
  const right = await rightOutput(subject, job);
  const readers: Promise<HeldReader>[] = [];
  for (const [partition, { takenBytes }] of READERS.entries()) {
    const reader = startReader(launcher, attempt, partition, takenBytes ?? 0);
    readers.push(reader);
    if (takenBytes === undefined) reader.catch(() => undefined);
    else await reader;
  }
  const removal = remove(job.id);
  await letRemovalRun(removal);
  for (const [partition, { stage }] of READERS.entries()) {
    const reading = readers[partition]!.then((reader) => reader.finish());
    await expectRightOrFailed(`a reader that ${stage}`, reading, right[partition]!);
  }
  await removal;
  for (const partition of READERS.keys()) await expectGone(attempt, partition);
}
