import { jobOf, type HowdahEvent } from '@howdah/contracts';
import { readVInt, utf8, vintSize } from '@howdah/io';
import type { Call, JobData, MapData, Pair, RunData } from '../data.js';
import { readsText, type Job, type JobObserver, type Observed } from './job-observer.js';
import { layoutOf, USER } from './setup.js';
import { show } from './show.js';

/** The most pairs that are kept of all partitions. */
const MAX_PAIRS = 100_000;

/** Gathers a {@link RunData} from the job's calls and from the bytes that cross the shuffle. */
export class DataCollector {
  /** By map attempt, then by partition. */
  private readonly segments = new Map<string, Map<number, readonly Uint8Array[]>>();
  /** The attempts that succeeded, in order. */
  private readonly succeeded: string[] = [];
  /** The user's jobs, in order. */
  private readonly jobIds: string[] = [];
  private pairCount = 0;

  constructor(
    private readonly text: string,
    private readonly chain: readonly Job[],
    private readonly observer: JobObserver,
  ) {}

  /** Takes the next event. */
  apply(event: HowdahEvent): void {
    if (event.type === 'job.submitted' && event.user === USER) this.jobIds.push(event.job);
    if (event.type === 'attempt.ended' && event.state === 'SUCCEEDED')
      this.succeeded.push(event.attempt);
  }

  /** Takes the chunks of a partition that a reducer has been sent so far. */
  addSegment(map: string, partition: number, chunks: readonly Uint8Array[]): void {
    this.segments.set(map, (this.segments.get(map) ?? new Map()).set(partition, chunks));
  }

  /** The calls of an attempt so far. */
  callsOf(attempt: string): readonly Call[] {
    return this.observer.attempts.get(attempt)?.calls ?? [];
  }

  /** All that was gathered. Each task is shown by its last attempt that succeeded. */
  finish(): RunData {
    const { blockBytes, sizeBytes } = layoutOf(this.text);
    const bytes = utf8(this.text);
    const blocks = Array.from({ length: Math.ceil(sizeBytes / blockBytes) }, (_, index) =>
      new TextDecoder().decode(bytes.subarray(index * blockBytes, (index + 1) * blockBytes)),
    );
    const jobs = this.chain.map((job, index) => this.dataOf(job, this.jobIds[index]));
    return { blocks, jobs, isCut: this.observer.isCut || this.pairCount > MAX_PAIRS };
  }

  private dataOf(job: Job, id: string | undefined): JobData {
    const { blockBytes } = layoutOf(this.text);
    const maps = this.attemptsOf(id, 'map').map(({ context, calls }): MapData => ({
      number: context.partition,
      block: readsText(context) ? Math.floor(context.split!.offset / blockBytes) : undefined,
      calls,
      partitions: this.partitionsOf(job, id, context.partition),
    }));
    const reduces = this.attemptsOf(id, 'reduce').map(({ context, calls }) => ({
      number: context.partition,
      calls,
    }));
    return { maps, reduces, hasCombiner: Boolean(job.combine) };
  }

  private attemptsOf(id: string | undefined, type: 'map' | 'reduce'): Observed[] {
    const observed = this.succeeded
      .filter((attempt) => jobOf(attempt) === id)
      .flatMap((attempt) => this.observer.attempts.get(attempt) ?? [])
      .filter(({ context }) => context.type === type);
    const byTask = new Map(observed.map((one) => [one.context.partition, one]));
    return [...byTask.values()].sort((a, b) => a.context.partition - b.context.partition);
  }

  /** After a failure, reducers may have fetched from different attempts of a map. */
  private partitionsOf(job: Job, id: string | undefined, map: number): MapData['partitions'] {
    const fetched = [...this.segments]
      .filter(([attempt]) => jobOf(attempt) === id && Number(attempt.split('_')[4]) === map)
      .flatMap(([, segments]) => [...segments]);
    return [...new Map(fetched)]
      .sort(([a], [b]) => a - b)
      .flatMap(([number, chunks]) => {
        const pairs = this.decode(job, Uint8Array.from(chunks.flatMap((chunk) => [...chunk])));
        return pairs ? [{ number, pairs }] : [];
      });
  }

  /** The pairs of an IFile segment, or nothing if it is compressed or was cut short. */
  private decode({ mapOutputCodecs: codecs }: Job, bytes: Uint8Array): Pair[] | undefined {
    const pairs: Pair[] = [];
    let at = 0;
    const readLength = (): number => {
      const length = readVInt(bytes, at);
      at += vintSize(bytes, at);
      return length;
    };
    try {
      while (at < bytes.length) {
        const [keyBytes, valueBytes] = [readLength(), readLength()];
        if (keyBytes < 0 || valueBytes < 0)
          return keyBytes === -1 && valueBytes === -1 ? pairs : undefined;
        const key = codecs.key.read(bytes, at, (at += keyBytes));
        const value = codecs.value.read(bytes, at, (at += valueBytes));
        if (++this.pairCount <= MAX_PAIRS) pairs.push([show(key), show(value)]);
      }
    } catch {
      // These bytes are not plain records.
    }
    return undefined;
  }
}
