import type { HowdahEvent } from '@howdah/contracts';
import { clockTime, shortAttempt, shortTask } from './format.js';
import { findIncidents } from './incidents.js';

/** The last moment that a `Date` can hold. */
const LAST_MS = 8.64e15;
const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, min: 60_000 };
/** A time as an axis has it, such as `2.5 s`, or one half of `3 min 20 s`. */
const AXIS_TIME = /(?<=^|\s)(\d+(?:\.\d+)?) ?(ms|s|min)(?=\s|$)/g;
const SHORT_NAME = /^[mr]\d+(_\d+)?$/;

/** What a search found. */
export interface Matches {
  readonly events: readonly HowdahEvent[];
  /** If the query has a time of the timeline's axis: that moment. Earlier events are left out. */
  readonly fromMs?: number;
}

/** Where the charts of a page differ from those of the trace viewer. */
interface Notation {
  /** The time that their axes call 0. */
  readonly originMs?: number;
  /** What they call some blocks, by their numbers. */
  readonly blockLabels?: ReadonlyMap<number, string>;
}

/** Finds events by the words that they hold, and by the names and times that the charts give them. */
export class EventSearch {
  private texts?: readonly string[];

  constructor(
    private readonly events: readonly HowdahEvent[],
    private readonly notation: Notation = {},
  ) {}

  /** The events that have every word of `query`, in any letter case. */
  find(query: string): Matches {
    if (!query.trim()) return { events: this.events };
    const lowerCase = query.toLowerCase();
    const times = [...lowerCase.matchAll(AXIS_TIME)].map(
      ([, number, unit]) => Number(number) * UNITS_MS[unit!]!,
    );
    const sumMs = times.reduce((a, b) => a + b, 0);
    const fromMs = times.length > 0 ? Math.min(LAST_MS, this.originMs() + sumMs) : undefined;
    const labels = [...(this.notation.blockLabels?.values() ?? [])].map((label) =>
      label.toLowerCase(),
    );
    const words = lowerCase
      .replace(AXIS_TIME, '')
      .split(/\s+/)
      // With its spaces, `m1_1` does not find `m1_10`.
      .map((word) => (SHORT_NAME.test(word) || labels.includes(word) ? ` ${word} ` : word));
    const texts = (this.texts ??= textsOf(this.events, this.notation));
    const events = this.events.filter(
      ({ timeMs }, index) =>
        timeMs >= (fromMs ?? 0) && words.every((word) => texts[index]!.includes(word)),
    );
    return { events, fromMs };
  }

  /** The time that the timeline calls 0. */
  private originMs(): number {
    const first = this.events.find(({ type }) => type === 'attempt.assigned') ?? this.events[0];
    return this.notation.originMs ?? first?.timeMs ?? 0;
  }
}

function textsOf(events: readonly HowdahEvent[], { blockLabels }: Notation): string[] {
  const flags = new Map(findIncidents(events).map(({ event, label }) => [event, label]));
  return events.map((event) => {
    const json = JSON.stringify(event);
    const names = [
      `${clockTime(event.timeMs)} UTC`,
      ...(json.match(/attempt_\d+_\d+_[mr]_\d+_\d+/g) ?? [])
        .map(shortAttempt)
        .flatMap((name) => [name, name.split('_')[0]]),
      ...(json.match(/task_\d+_\d+_[mr]_\d+/g) ?? []).map(shortTask),
      'block' in event ? `blk_${event.block} ${blockLabels?.get(event.block) ?? ''}` : '',
      flags.get(event) ?? '',
    ];
    return `${json} ${names.join(' ')} `.toLowerCase();
  });
}
