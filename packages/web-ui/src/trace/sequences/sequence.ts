import type { HowdahEvent } from '@howdah/contracts';

/** The protocols that a trace has diagrams of. */
export const SEQUENCE_KINDS = ['read', 'write', 'submission', 'checkpoint', 'shuffle'] as const;

/** One of them. */
export type SequenceKind = (typeof SEQUENCE_KINDS)[number];

/** Someone who takes part, and has a column. */
export interface Party {
  /** Such as `DataNode`. */
  readonly role: string;
  /** Which one, such as `node2 · /rack1`. */
  readonly detail?: string;
  /** Lower ranks stand further left; equal ones in the order in which they first act. */
  readonly rank: number;
}

/** One numbered step: a message, or, if `to` is `from`, something that one party does. */
export interface Step {
  /** Who acts. */
  readonly from: Party;
  /** Who is told. */
  readonly to: Party;
  /** `data` is bulk bytes. */
  readonly kind: 'call' | 'reply' | 'data' | 'failure';
  /** What is said or done. */
  readonly label: string;
  /** The event that shows that it happened. */
  readonly event: HowdahEvent;
  /** The part of the story that it belongs to, such as `Block 2`. */
  readonly section?: string;
}

/** One run of a protocol, as it happened. */
export interface Sequence {
  /** Its kind and its place among them, such as `write-3`. */
  readonly id: string;
  /** Which protocol. */
  readonly kind: SequenceKind;
  /** Such as `Writing /data/books.txt`. */
  readonly title: string;
  /** At least one. */
  readonly steps: readonly Step[];
  /** How much it has to show beside others of its kind: the bytes moved, say. */
  readonly weight: number;
}

/** Steps `first` to `last` of a sequence, counted from 1. */
export interface StepRange {
  /** The number of the first. */
  readonly first: number;
  /** The number of the last. */
  readonly last: number;
}

/** A sequence that is being put together, a step at a time. */
export class Story {
  /** The steps so far. */
  readonly steps: Step[] = [];
  /** See {@link Sequence.weight}. */
  weight = 0;
  /** Where new steps go. */
  section?: string;

  constructor(
    /** See {@link Sequence.title}. */
    readonly title: string,
  ) {}

  /** Adds a message. */
  send(from: Party, to: Party, kind: Step['kind'], label: string, event: HowdahEvent): void {
    this.steps.push({ from, to, kind, label, event, section: this.section });
  }

  /** Adds something that one party does by itself. */
  note(party: Party, label: string, event: HowdahEvent, kind: Step['kind'] = 'call'): void {
    this.send(party, party, kind, label, event);
  }
}

/** What tells one party from another. */
export function keyOf({ role, detail }: Party): string {
  return `${role} ${detail ?? ''}`;
}

/** Those who take part in `steps`, from left to right. */
export function partiesOf(steps: readonly Step[]): Party[] {
  const all = steps.flatMap(({ from, to }) => [from, to]);
  const distinct = new Map(all.map((party) => [keyOf(party), party]));
  return [...distinct.values()].sort((a, b) => a.rank - b.rank);
}

/** Whether anything went wrong in it. */
export function hasFailure({ steps }: Sequence): boolean {
  return steps.some(({ kind }) => kind === 'failure');
}

const SLIDE = { steps: 20, parties: 7 };

/** Cuts a sequence into parts that each fit a slide, between sections where that wastes little. */
export function slidesOf({ steps }: Sequence): StepRange[] {
  const slides: StepRange[] = [];
  for (let start = 0; start < steps.length; start = slides.at(-1)!.last) {
    let end = Math.min(steps.length, start + SLIDE.steps);
    while (partiesOf(steps.slice(start, end)).length > SLIDE.parties) end--;
    let cut = end;
    while (cut > start && steps[cut - 1]!.section === steps[end]?.section) cut--;
    const isWorthIt = end < steps.length && cut - start >= SLIDE.steps / 3;
    slides.push({ first: start + 1, last: isWorthIt ? cut : end });
  }
  return slides;
}
