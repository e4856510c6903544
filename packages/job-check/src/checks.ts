/* The ways in which a job is varied. Each comparison is two runs that differ in one thing only. */
import { isDeepStrictEqual } from 'node:util';
import { readJobSettings } from '@howdah/mr-core/keys';
import type { Check, Comparison, Evidence, Facts } from './check-types.js';
import * as diagnoses from './diagnoses.js';
import { differenceOf } from './lines.js';
import { EXACT } from './numbers.js';
import { findMovedKey } from './partitioning.js';
import type { Stage } from './subject.js';
import { PLAIN, USUAL, type ValueOrder, type Variation } from './variation.js';

/** On fewer records than this, one or two tries may miss a random fault. */
const FEW_RECORDS = 100;
/** A job that is random may still do the same thing twice. */
const TRIES_OF_RANDOM = 4;

function against(first: Variation, changes: readonly Partial<Variation>[]): Comparison[] {
  return changes.map((change) => [first, { ...first, ...change }]);
}

const isFew = ({ input }: Facts): boolean => input.records.length < FEW_RECORDS;
const has = ({ subject }: Facts, test: (stage: Stage) => unknown): boolean =>
  subject.stages.some(test);
const mapOnly = (facts: Facts): string | false =>
  !has(facts, ({ reducers }) => reducers > 0) && 'The job has no reducers.';

/** As many as `wanted` pieces of each split, but within a limit on the number of maps. */
export function piecesFor(
  { subject, input }: Pick<Facts, 'subject' | 'input'>,
  wanted: number,
): number {
  const maxMaps = subject.isStreaming ? 16 : 256 / subject.stages.length;
  return Math.max(2, Math.min(wanted, Math.floor(maxMaps / input.splits.length)));
}

const retries: Check = {
  comparisons(facts) {
    const tries = isFew(facts) && !facts.subject.isStreaming ? 12 : 3;
    const first: Variation = { ...PLAIN, watch: 'map' };
    const again = Array.from({ length: tries }, (_, i) => ({ retries: i + 1 }));
    // With one reducer, a partitioner has no choice to make.
    const hasChoice = has(facts, ({ job }) => typeof job.partition === 'function');
    return [
      ...against(first, again),
      ...against({ ...first, reducers: 7 }, hasChoice ? again : []),
    ];
  },
  findStage({ runs: [first, second] }, { subject }) {
    const isSame = (index: number): boolean => {
      const [lines, others] = [first.observed.outputs[index], second.observed.outputs[index]];
      return lines !== undefined && others !== undefined && !differenceOf(lines, others, EXACT);
    };
    // The job after the last one whose output is the same: up to there, any random salt was removed.
    if (!subject.isFlow) return 1 + first.stages.findLastIndex(({ index }) => isSame(index));
    // A flow's jobs need not read one another's output. And it may itself have asked for something else.
    const at = first.stages.findIndex(({ index }) => !isSame(index));
    const [one, other] = [first.stages[at], second.stages[at]];
    return one && isDeepStrictEqual(one.conf, other?.conf) ? one.index : -1;
  },
  tries: TRIES_OF_RANDOM,
  describe: diagnoses.describeAttempt,
  diagnose: diagnoses.unrepeatable,
};

/** What a new process does not undo, such as a file, may affect every run but the very first alike. */
const laterRuns: Check = {
  comparisons: () => against(USUAL, [{ retries: 1 }]),
  findStage: () => -1,
  hasSmallExample: false,
  describe: diagnoses.describeAttempt,
  diagnose: diagnoses.lastingState,
};

const reusedProcess: Check = {
  comparisons(facts) {
    const isReused = has(facts, ({ conf }) => readJobSettings(conf).tasksPerProcess !== 1);
    if (!isReused || !facts.subject.processes.hasLeftovers) return [];
    const cut: Variation = { ...PLAIN, pieces: piecesFor(facts, 3) };
    const firsts = has(facts, ({ asksForOne }) => asksForOne)
      ? [cut]
      : [cut, { ...cut, reducers: 3 }];
    return firsts.flatMap((first) => against(first, [{ reusesProcess: true }]));
  },
  describe: diagnoses.describeProcesses,
  diagnose: diagnoses.processState,
};

const comparators: Check = {
  skip: ({ subject }) => subject.isStreaming && 'A script has no comparator that Howdah calls.',
  comparisons(facts) {
    if (!facts.observed.badComparator) return [];
    const orders = (['rising', 'falling', 'emitted'] as const).map((valueOrder) => ({
      valueOrder,
    }));
    // One map's sort may ask only the way round that works. A merge asks both ways.
    const merges = [2, Infinity].map((wanted) => ({ pieces: piecesFor(facts, wanted) }));
    return [...orders, ...merges].flatMap((change) =>
      against({ ...PLAIN, ...change }, [{ repairsComparators: true }]),
    );
  },
  owns: ({ runs }) => runs[1].observed.badComparator !== undefined,
  describe: ({ repairsComparators }) =>
    repairsComparators ? 'with a comparator that returns -1, 0 or 1 in its place' : 'as it is',
  diagnose: diagnoses.booleanComparator,
};

const partitioner: Check = {
  skip: (facts) =>
    mapOnly(facts) ||
    (!has(facts, ({ hasPartitioner }) => hasPartitioner) &&
      'The job has no partitioner of its own.'),
  comparisons(facts) {
    const hasNoChoice = has(facts, (stage) => stage.hasPartitioner && stage.reducers === 1);
    const first: Variation = { ...PLAIN, reducers: hasNoChoice ? 3 : undefined, watch: 'reduce' };
    return against(first, [{ reducers: 1 }, { pieces: 2 }, { pieces: piecesFor(facts, 7) }]);
  },
  owns: (evidence, { subject }) =>
    evidence.runs.every(({ failure }) => failure === undefined) &&
    findMovedKey(evidence, subject) !== undefined,
  describe: (...args) =>
    `${diagnoses.describeMaps(...args)}; ${diagnoses.describeReducers(...args)}`,
  diagnose: diagnoses.statefulPartitioner,
};

const splits: Check = {
  skip: ({ input, subject }) =>
    subject.stages.length === 1 &&
    !input.splits.some(({ isSplittable, recordCount }) => isSplittable && recordCount > 1) &&
    'No split of this input can be cut further.',
  comparisons: (facts) =>
    against(
      PLAIN,
      [...new Set([2, 3, Infinity].map((wanted) => piecesFor(facts, wanted)))].map((pieces) => ({
        pieces,
      })),
    ),
  describe: diagnoses.describeMaps,
  diagnose: diagnoses.keptState,
};

const valueOrder: Check = {
  skip: (facts) =>
    mapOnly(facts) || (facts.observed.mostValues < 2 && 'No key of this input has two values.'),
  comparisons(facts) {
    const { request, isStreaming } = facts.subject;
    const length = isFew(facts) && !isStreaming ? 8 : 2;
    const shuffles = Array.from({ length }, (_, i) => request.seed * length + i);
    const orders: ValueOrder[] = ['falling', 'emitted', ...shuffles];
    return against(
      PLAIN,
      orders.map((valueOrder) => ({ valueOrder })),
    );
  },
  describe: ({ valueOrder }) =>
    typeof valueOrder === 'number'
      ? 'the values shuffled'
      : `the values in ${valueOrder === 'emitted' ? 'the order in which map emitted them' : `${valueOrder} order`}`,
  diagnose: diagnoses.orderedValues,
};

const combiner: Check = {
  skip: (facts) =>
    !has(facts, ({ job, reducers }) => job.combine && reducers > 0) && 'The job has no combiner.',
  comparisons(facts) {
    const cut = (wanted: number): Variation => ({ ...PLAIN, pieces: piecesFor(facts, wanted) });
    return [
      ...against(PLAIN, [{ combines: [1] }, { combines: [2] }]),
      ...against(cut(2), [{ combines: [1] }, { combines: [1, 0] }]),
      ...against(cut(3), [{ combines: [1] }, { combines: [0, 3, 1] }]),
      ...against({ ...cut(2), valueOrder: 'falling' }, [{ combines: [1] }]),
      ...(facts.subject.isStreaming ? [] : against(cut(16), [{ combines: [1] }])),
    ];
  },
  describe: diagnoses.describeCombining,
  diagnose: diagnoses.unsafeCombiner,
};

const fixedReducers = (facts: Facts): string | false =>
  mapOnly(facts) ||
  (!has(facts, ({ takesReducers }) => takesReducers) &&
    `Each job of the ${facts.subject.isFlow ? 'flow' : 'chain'} asks for one reducer.`) ||
  (facts.observed.calls.length === 0 && 'No key of this input reaches reduce.');

/** The job's own number of reducers against others. Several maps, so that their choices can differ. */
function otherReducers(facts: Facts): Comparison[] {
  const { stages, isStreaming } = facts.subject;
  const own = stages.find(({ takesReducers }) => takesReducers)!.reducers;
  const others = [1, 2, 3, 7, ...(isStreaming ? [] : [16])].filter((count) => count !== own);
  const first: Variation = { ...PLAIN, pieces: 2, watch: 'reduce' };
  return against(
    first,
    others.map((reducers) => ({ reducers })),
  );
}

const hasSeparatedGroup = ({ runs }: Evidence): boolean =>
  runs.some(({ observed }) => observed.separatedByPartition ?? observed.separatedBySort);

const grouping: Check = {
  skip: (facts) =>
    fixedReducers(facts) ||
    (!has(facts, ({ job }) => job.partition ?? job.group ?? job.sort) &&
      !facts.subject.isStreaming &&
      'The job has no partition, sort or group of its own.'),
  comparisons: otherReducers,
  owns: hasSeparatedGroup,
  describe: diagnoses.describeReducers,
  diagnose: diagnoses.separatedGroup,
};

const reducers: Check = {
  skip: fixedReducers,
  comparisons: otherReducers,
  owns: (evidence) => !hasSeparatedGroup(evidence),
  describe: diagnoses.describeReducers,
  diagnose: diagnoses.countedReducers,
};

/** The checks, each with its parts, in the order in which they run. Each assumes that those before it have passed. */
export const checks = {
  retries: [retries, laterRuns, reusedProcess],
  comparators: [comparators],
  partitioner: [partitioner],
  splits: [splits],
  valueOrder: [valueOrder],
  combiner: [combiner],
  grouping: [grouping],
  reducers: [reducers],
} as const;
