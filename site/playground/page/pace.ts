import type { Film, Flight } from '../film.js';

/** How many times slower than life each kind of flight is shown. */
const SLOWDOWN: Record<Flight['kind'], number> = {
  packet: 42,
  read: 42,
  partition: 200,
  ack: 16,
  call: 0,
};
/** The moment after a note is stretched, so that there is time to see what it tells of. */
const NOTE = { durationMs: 8, slowdown: 70 };
/** Between those, time runs nearly true, but no wait takes longer than this to watch. */
const WAIT = { slowdown: 1.5, maxWatchMs: 2000 };

/** A time in the film, and how long it takes to watch up to there. */
interface Mark {
  readonly filmMs: number;
  readonly watchMs: number;
}

/** Slow motion for milliseconds in which packets fly; fast forward for seconds of waiting. */
export class Pace {
  private readonly marks: Mark[] = [{ filmMs: 0, watchMs: 0 }];
  /** Where a step may stop: at each note, and halfway through each flight of data. */
  private readonly stops: number[];

  constructor({ flights, notes, lengthMs }: Film) {
    const data = flights.filter(({ kind }) => kind !== 'call');
    const spans = [
      ...data.map(({ sentMs, arrivedMs, kind }) => [sentMs, arrivedMs, SLOWDOWN[kind]] as const),
      ...notes.map(({ atMs }) => [atMs, atMs + NOTE.durationMs, NOTE.slowdown] as const),
    ];
    const edges = spans
      .flatMap(([fromMs, toMs, slowdown]) => [
        { filmMs: fromMs, slowdown, change: 1 },
        { filmMs: toMs, slowdown, change: -1 },
      ])
      .filter(({ filmMs }) => filmMs < lengthMs)
      .sort((a, b) => a.filmMs - b.filmMs);
    const open = new Map<number, number>();
    for (const { filmMs, slowdown, change } of [
      ...edges,
      { filmMs: lengthMs, slowdown: 0, change: 0 },
    ]) {
      const last = this.marks.at(-1)!;
      const gapMs = filmMs - last.filmMs;
      const slowest = Math.max(0, ...[...open].map(([each, count]) => (count > 0 ? each : 0)));
      const takesMs = slowest * gapMs || Math.min(WAIT.slowdown * gapMs, WAIT.maxWatchMs);
      if (gapMs > 0) this.marks.push({ filmMs, watchMs: last.watchMs + takesMs });
      open.set(slowdown, (open.get(slowdown) ?? 0) + change);
    }
    const halfway = data
      .filter(({ kind }) => kind !== 'ack')
      .map(({ sentMs, arrivedMs }) => (sentMs + arrivedMs) / 2);
    this.stops = [...notes.map(({ atMs }) => atMs), ...halfway, lengthMs].sort((a, b) => a - b);
  }

  /** How long the whole film takes to watch. */
  get watchLengthMs(): number {
    return this.marks.at(-1)!.watchMs;
  }

  /** How long it takes to watch up to a time in the film. */
  toWatch(filmMs: number): number {
    return this.convert(filmMs, 'filmMs', 'watchMs');
  }

  /** The time in the film after watching for so long. */
  toFilm(watchMs: number): number {
    return this.convert(watchMs, 'watchMs', 'filmMs');
  }

  /** Where a step from `filmMs` stops. */
  stopAfter(filmMs: number): number {
    return this.stops.find((stopMs) => stopMs > filmMs) ?? filmMs;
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
