/* What each kind of difference means, and what to do about it, in words for a beginner. */
import type { Check, Evidence } from './check-types.js';
import { cutInput } from './input.js';
import type { Stage } from './subject.js';
import type { Variation } from './variation.js';

type Diagnose = Check['diagnose'];

const SHOWN_MAPS = 8;
const USE_ONE_REDUCER = 'give it `reducers: 1`, or add --reducers 1';

/** Which records of an example each map reads, by their numbers there. */
export function describeMaps({ pieces }: Variation, { input }: Evidence, stage: Stage): string {
  if (stage.index > 0)
    return pieces === 1 ? 'one map for each file' : `up to ${pieces} maps for each file`;
  const cuts = cutInput(input, pieces).filter(({ records }) => records.length > 0);
  if (cuts.length === 1) return 'one map';
  if (cuts.length > SHOWN_MAPS) return `${cuts.length} maps`;
  let next = 1;
  const ranges = cuts.map(({ records: { length } }) => {
    const first = next;
    next += length;
    return length === 1 ? `record ${first}` : `records ${first} to ${next - 1}`;
  });
  return `${cuts.length} maps (${ranges.join('; ')})`;
}

/** The maps of a run, and how often the combiner ran in each. */
export function describeCombining(variation: Variation, evidence: Evidence, stage: Stage): string {
  const { combines, valueOrder } = variation;
  const times = combines.map((count) => ['not at all', 'once', 'twice'][count] ?? `${count} times`);
  const maps = describeMaps(variation, evidence, stage);
  const how =
    maps !== 'one map' && times.length > 1
      ? `${times.join(', then ')}, map by map`
      : `${times[0]}${maps === 'one map' || combines[0] === 0 ? '' : ' in each'}`;
  const verb = how === 'not at all' ? 'does not run' : `runs ${how}`;
  return `${maps}; the combiner ${verb}${valueOrder === 'falling' ? '; values in falling order' : ''}`;
}

/** How many reducers a run had. */
export function describeReducers(variation: Variation, _evidence: Evidence, stage: Stage): string {
  const count = variation.reducers ?? stage.reducers;
  return count === 1 ? 'one reducer' : `${count} reducers`;
}

/** Two attempts differ. */
export const unrepeatable: Diagnose = ({ isInMaps, runs, difference }, stage, { isStreaming }) => {
  const isByPartition =
    isInMaps && difference.flat().every((line) => / goes to reducer \d+$/.test(line));
  const isByMap = isInMaps || stage.reducers === 0;
  const hasFailed = runs.some(({ failure }) => failure !== undefined);
  const part = hasFailed ? 'job' : isByPartition ? 'partitioner' : isByMap ? 'map' : 'reduce';
  const kept = isStreaming
    ? 'a file outside its folder, or the order of a Python set'
    : 'a file, or globalThis';
  return {
    cause: `The ${part} is not repeatable: given the same records again, it does something else. It may use random numbers, the time, the attempt's id, ${kept}. A cluster runs a task again when a node fails or is slow, and may mix what the two attempts gave.`,
    remedy:
      'Make the result follow from the input alone. In place of a random number, use a hash of the record. Pass a time or a seed in with -D.',
  };
};

/** Two ways of cutting the input differ. */
export const keptState: Diagnose = (_evidence, _stage, { isStreaming }) => ({
  cause:
    'The map keeps state from one record to the next, or looks at its split, so the output depends on where the input is cut. Each map task starts with no state, and sees only its own part of a file.',
  remedy: `Let each record decide its own pairs, and leave counting, numbering and dropping repeats to the reduce. ${isStreaming ? 'Recognise a header by its text' : 'Recognise a header by its offset, 0'}, not by its being the first line. A map may add up and emit at its end, if the reduce then adds up those partial results. If each file must go to one map whole, set -D mapred.min.split.size above its size.`,
});

/** Two orders of values differ. */
export const orderedValues: Diagnose = (_evidence, _stage, { isStreaming }) => ({
  cause:
    "The reduce depends on the order of a key's values. MapReduce sorts keys only: on Hadoop, values come in whatever order the maps' outputs arrive.",
  remedy: `Sort the values in the reduce, or use what order cannot change, such as a sum or a maximum with a rule for ties. For many values, move the field to sort by into the key, with ${isStreaming ? 'stream.num.map.output.key.fields and KeyFieldBasedPartitioner' : '`partition` and `group`'}: a secondary sort.`,
});

/** The combiner changes the output. */
export const unsafeCombiner: Diagnose = ({ runs: [without, combined] }) => {
  const rule =
    "A combiner may run any number of times, none included, on any part of a key's values and on its own output.";
  if ((without.failure ?? combined.failure) !== undefined) {
    return {
      cause: `The job fails ${without.failure === undefined ? 'when the combiner runs in this way' : 'unless the combiner runs'}. ${rule}`,
      remedy:
        'Let the combiner emit values of the same form that the map emits, and let the reduce take that form.',
    };
  }
  return {
    cause: `The combiner changes the result. ${rule} A sum of sums is the sum, but an average of averages is not the average, nor a count of counts the count.`,
    remedy:
      'Combine only what can be combined again, in the form that the map emits. For an average, emit a sum and a count, add up both in the combiner, and divide in the reduce. For a count, emit 1 and add. Or leave the combiner out.',
  };
};

/** Keys of one group did not share a call of reduce. */
export const separatedGroup: Diagnose = ({ runs }, { job, reducers, choosesReducers }) => {
  const [first, second] = [runs[0].observed, runs[1].observed];
  const bySort = first.separatedBySort ?? second.separatedBySort;
  if (bySort) {
    return {
      cause: `The sort does not agree with the grouping. The keys ${bySort} are one group, but another key sorts between them, and only neighbours share a call of reduce.`,
      remedy: 'Put the fields that `group` looks at first in the key, or first in `sort`.',
    };
  }
  const isSafeAsItIs = choosesReducers && reducers === 1;
  const part = job.partition
    ? 'The partitioner'
    : 'The default partitioner, which hashes the whole key,';
  return {
    isWarning: isSafeAsItIs,
    cause: `${part} does not agree with the grouping. The keys ${first.separatedByPartition ?? second.separatedByPartition} are one group, but go to different reducers, so reduce never sees them together.${isSafeAsItIs ? ' With the one reducer that the job asks for, that does no harm.' : ''}`,
    remedy:
      'Choose the reducer from nothing but the part of the key that the grouping looks at, as in `partition: ([first], reducers) => hashPartition(first, reducers)`.',
  };
};

/** Two numbers of reducers differ, though each group stayed whole. */
export const countedReducers: Diagnose = (evidence, stage, { isStreaming }) => {
  const { runs } = evidence;
  const { job, reducers, choosesReducers } = stage;
  const own = `${reducers} reducer${reducers === 1 ? '' : 's'}`;
  if (runs.some(({ failure }) => failure !== undefined)) {
    return {
      isWarning: choosesReducers,
      cause: `The job runs with ${own}, and fails with another number.`,
      remedy: choosesReducers
        ? 'Keep to that number, or let the partitioner work from the number that it is given.'
        : `Let the partitioner work from the number that it is given. If the job is meant for one reducer, ${USE_ONE_REDUCER}.`,
    };
  }
  const idle = printsWhenIdle(evidence, stage)
    ? ' Here a reducer that gets no key emits something anyway.'
    : '';
  const cause = `The output depends on the number of reducers: what a reducer emits is not decided key by key, and each reducer sees only its own share of the keys.${idle}`;
  const advice = isStreaming
    ? 'Make sure that the reducer resets its state when the key changes, prints its last key too, and prints nothing if it has had no key. If it groups by a part of the key, partition by that part, with KeyFieldBasedPartitioner.'
    : 'Keep no state from one key to the next: declare totals inside reduce.';
  // A cleanup is how one asks for a result over all of a reducer's keys. Without one, such a result
  // can be meant only if the job says which keys those are: all, or those that its partitioner picks.
  if (job.cleanupReduce || (choosesReducers && (reducers === 1 || job.partition))) {
    return {
      isWarning: true,
      cause: `${cause} That is not a fault in a top ten or a grand total that is meant for ${own}.`,
      remedy: `If so, keep to that number${choosesReducers ? '' : `: ${USE_ONE_REDUCER}`}. If not, fix the reduce. ${advice}`,
    };
  }
  return {
    cause,
    remedy: `${advice} If the job is meant for one reducer, as a top ten or a ranking is, ${isStreaming ? 'give it -numReduceTasks 1' : USE_ONE_REDUCER}.`,
  };
};

/** Whether one key gives all that it gave before and more, once there are more reducers than keys. */
function printsWhenIdle({ runs, difference }: Evidence, { reducers }: Stage): boolean {
  const [first, second] = runs.map(({ variation }) => variation.reducers ?? reducers);
  const fewer = first! < second! ? 0 : 1;
  return runs[fewer].observed.calls.length === 1 && difference[fewer].length === 0;
}
