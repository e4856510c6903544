import type { HowdahEvent } from '@howdah/contracts';
import { findRacks } from '../model/events.js';
import { count } from '../model/format.js';
import { findCheckpoints } from './checkpoint.js';
import { Outages } from './outages.js';
import { findReads } from './read.js';
import {
  hasFailure,
  outcomeOf,
  type Sequence,
  type SequenceKind,
  type SequenceBuilder,
} from './sequence.js';
import type { TraceFacts } from './trace-facts.js';
import { findShuffles } from './shuffle.js';
import { findSubmissions } from './submission.js';
import { findWrites } from './write.js';

const FINDERS: Record<
  SequenceKind,
  (events: readonly HowdahEvent[], facts: TraceFacts) => SequenceBuilder[]
> = {
  read: findReads,
  write: findWrites,
  submission: findSubmissions,
  checkpoint: findCheckpoints,
  shuffle: findShuffles,
};

/**
 * Every run of one protocol that `events` show, in the order in which they began.
 *
 * @param blockLabels - What a write calls some blocks, by their numbers. It counts the others from 1.
 *
 * @example
 * ```ts
 * for (const write of findSequences(events, 'write')) console.log(toMermaid(write));
 * ```
 *
 * @see [Seeing a run](manual:trace#mermaid-and-svg)
 */
export function findSequences(
  events: readonly HowdahEvent[],
  kind: SequenceKind,
  blockLabels: ReadonlyMap<number, string> = new Map(),
): Sequence[] {
  const facts = { racks: findRacks(events), outages: new Outages(events), blockLabels };
  return FINDERS[kind](events, facts)
    .filter(({ steps }) => steps.length > 0)
    .map(({ title, steps, weight }, index) => ({
      id: `${kind}-${index + 1}`,
      kind,
      title,
      steps,
      weight,
    }));
}

const FRAMEWORK_FILE = /\/mapred\/history\/|\/\.staging\//;

/**
 * The sequence to show first: the largest that recovers from a failure, or else the largest that has
 * one, or else the largest that is not about a job's staged files or its history.
 */
export function defaultSequence(sequences: readonly Sequence[]): Sequence | undefined {
  // A file that was dropped while still empty has no pipeline to show.
  const isEmptyWrite = ({ kind, weight }: Sequence): boolean => kind === 'write' && weight === 0;
  const troubled = sequences.filter((one) => hasFailure(one) && !isEmptyWrite(one));
  const recovered = troubled.filter((one) => outcomeOf(one) === 'succeeded');
  const usersOwn = sequences.filter(({ title }) => !FRAMEWORK_FILE.test(title));
  const best = [recovered, troubled, usersOwn].find((some) => some.length > 0) ?? sequences;
  return best.toSorted((a, b) => b.weight - a.weight)[0];
}

const ENDINGS = { succeeded: '', failed: ', not completed', unknown: ', end unknown' };

/** A sequence in one line, for a list. */
export function summaryOf(sequence: Sequence): string {
  const trouble = hasFailure(sequence) ? ', with a failure' : '';
  const ending = ENDINGS[outcomeOf(sequence)];
  return `${sequence.title} (${count(sequence.steps.length, 'step')}${trouble}${ending})`;
}

const CLIENTS = "A client reports those, so give a cluster's whole folder, not just daemons' logs.";

/** What to say when a trace has no sequence of some kind. */
export const NO_SEQUENCE_MESSAGES: Readonly<Record<SequenceKind, string>> = {
  read: `This trace shows no read of HDFS. ${CLIENTS}`,
  write: `This trace shows no write to HDFS. ${CLIENTS}`,
  submission: 'This trace shows no job.',
  checkpoint:
    "This trace shows no checkpoint. A running cluster's folder has one soon after the cluster starts.",
  shuffle:
    "This trace shows no reduce task. On a running cluster, they are in the cluster's folder.",
};
