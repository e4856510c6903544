import type { Recording, Transfer } from '../recording.js';

/** How many times slower than real time each kind of transfer is shown. */
const SLOWDOWN: Record<Transfer['kind'], number> = {
  packet: 42,
  read: 42,
  partition: 200,
  ack: 16,
  call: 0,
};
/** The moment after a note is stretched, so that there is time to see what it describes. */
const NOTE = { durationMs: 8, slowdown: 70 };
/** Between those, time runs at nearly real speed, but no wait takes longer than this to watch. */
const WAIT = { slowdown: 1.5, maxWatchMs: 2000 };

/** A time in the recording, and how long it takes to watch up to there. */
interface Mark {
  readonly recordingMs: number;
  readonly watchMs: number;
}

/** Sets the speed of playback: slow while packets are in transit, and fast during long waits. */
export class Pace {
  private readonly marks: Mark[] = [{ recordingMs: 0, watchMs: 0 }];
  /** Where a step may stop: at each note, and halfway through each transfer of data. */
  private readonly stops: number[];

  constructor({ transfers, notes, lengthMs }: Recording) {
    const data = transfers.filter(({ kind }) => kind !== 'call');
    const spans = [
      ...data.map(({ sentMs, arrivedMs, kind }) => [sentMs, arrivedMs, SLOWDOWN[kind]] as const),
      ...notes.map(({ atMs }) => [atMs, atMs + NOTE.durationMs, NOTE.slowdown] as const),
    ];
    const edges = spans
      .flatMap(([fromMs, toMs, slowdown]) => [
        { recordingMs: fromMs, slowdown, change: 1 },
        { recordingMs: toMs, slowdown, change: -1 },
      ])
      .filter(({ recordingMs }) => recordingMs < lengthMs)
      .sort((a, b) => a.recordingMs - b.recordingMs);
    const open = new Map<number, number>();
    for (const { recordingMs, slowdown, change } of [
      ...edges,
      { recordingMs: lengthMs, slowdown: 0, change: 0 },
    ]) {
      const last = this.marks.at(-1)!;
      const gapMs = recordingMs - last.recordingMs;
      const slowest = Math.max(0, ...[...open].map(([each, count]) => (count > 0 ? each : 0)));
      const takesMs = slowest * gapMs || Math.min(WAIT.slowdown * gapMs, WAIT.maxWatchMs);
      if (gapMs > 0) this.marks.push({ recordingMs, watchMs: last.watchMs + takesMs });
      open.set(slowdown, (open.get(slowdown) ?? 0) + change);
    }
    const halfway = data
      .filter(({ kind }) => kind !== 'ack')
      .map(({ sentMs, arrivedMs }) => (sentMs + arrivedMs) / 2);
    this.stops = [...notes.map(({ atMs }) => atMs), ...halfway, lengthMs].sort((a, b) => a - b);
  }

  /** How long the whole recording takes to watch. */
  get watchLengthMs(): number {
    return this.marks.at(-1)!.watchMs;
  }

  /** How long it takes to watch up to a time in the recording. */
  toWatch(recordingMs: number): number {
    return this.convert(recordingMs, 'recordingMs', 'watchMs');
  }

  /** The time in the recording after watching for so long. */
  toRecording(watchMs: number): number {
    return this.convert(watchMs, 'watchMs', 'recordingMs');
  }

  /** Where a step from `recordingMs` stops. */
  stopAfter(recordingMs: number): number {
    return this.stops.find((stopMs) => stopMs > recordingMs) ?? recordingMs;
  }

  private convert(time: number, from: keyof Mark, to: keyof Mark): number {
    const index = this.marks.findIndex((mark) => mark[from] > time);
    const [before, after] = [this.marks[index - 1], this.marks[index]];
    if (!before || !after) return this.marks.at(index)![to];
    return (
      before[to] + ((time - before[from]) / (after[from] - before[from])) * (after[to] - before[to])
    );
  }
}
