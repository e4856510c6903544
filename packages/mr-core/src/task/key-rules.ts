/* A job's `partition`, `sort` and `group`, adapted to serialised keys. */
import { HowdahError, type LocalJob } from '@howdah/contracts';
import { autoKey, compareBytes, type Codec, type RawComparator } from '@howdah/io';
import type { KeyComparator, TaskContext } from '@howdah/job-api';
import { partitionOfHash } from '@howdah/job-api/framework';
import type { Job } from '../job/job.js';
import { show } from '../job/stack-trace.js';
import type { DecodingComparator, Partitioner } from '../sort/records.js';
import { totalOrderPartitioner } from '../sort/total-order.js';
import { asJobCodeError } from './job-code-errors.js';
import type { Task } from './task.js';

/** The comparators of a job's serialised map output: `order` sorts it, and `grouping` says which keys share a call of `reduce`. */
export function keyOrders(job: Job, local: LocalJob): Pick<Task, 'order' | 'grouping'> {
  const { key, value } = job.mapOutputCodecs;
  const sort = job.sort && toRaw(job.sort, key, local, 'sort');
  return {
    order: { key: sort ?? key.order, exactKey: sort && key.order, value: value.order },
    grouping: (job.group && toRaw(job.group, key, local, 'group')) ?? sort ?? key.order,
  };
}

/** Which reducer gets each of a job's keys. */
export function partitionerOf(job: Job, local: LocalJob, context: TaskContext): Partitioner {
  const { partition } = job;
  const { reduces, bundle, conf } = local;
  const codec = job.mapOutputCodecs.key;
  if (partition === 'total-order')
    return totalOrderPartitioner(conf, rangeOrder(keyOrders(job, local)));
  if (!partition)
    return (bytes, start, end) => partitionOfHash(codec.hash(bytes, start, end), reduces);
  return (bytes, start, end) => {
    const key = codec.read(bytes, start, end);
    try {
      const reducer = partition(key, reduces, context);
      if (Number.isInteger(reducer) && reducer >= 0 && reducer < reduces) return reducer;
      throw new HowdahError(
        'BAD_RECORD',
        `It returned ${show(reducer)}, not a whole number from 0 to ${reduces - 1}.`,
      );
    } catch (error) {
      throw asJobCodeError(bundle, error, 'partition', `on the key ${show(key)}`);
    }
  };
}

/** The order of keys, in which those of one group tie, so that no cut point separates them. */
function rangeOrder({ order, grouping }: Pick<Task, 'order' | 'grouping'>): RawComparator {
  if (grouping === order.key) return grouping;
  return { compare: (...keys) => grouping.compare(...keys) && order.key.compare(...keys) };
}

function toRaw(
  comparator: KeyComparator<unknown>,
  codec: Codec<unknown>,
  { bundle }: LocalJob,
  part: 'sort' | 'group',
): RawComparator | DecodingComparator {
  if (typeof comparator !== 'function') return comparator;
  const compareDecoded = (left: unknown, right: unknown): number => {
    try {
      return signOf(comparator(left, right));
    } catch (error) {
      throw asJobCodeError(bundle, error, part, `on the keys ${show(left)} and ${show(right)}`);
    }
  };
  return {
    // Identical keys tie without a call.
    compare: (a, aStart, aEnd, b, bStart, bEnd) =>
      compareBytes(a, aStart, aEnd, b, bStart, bEnd) &&
      compareDecoded(codec.read(a, aStart, aEnd), codec.read(b, bStart, bEnd)),
    hasPlainKeys: codec === autoKey,
    decode: (bytes, start, end) => codec.read(bytes, start, end),
    compareDecoded,
  };
}

function signOf(result: unknown): number {
  if (typeof result === 'bigint' || (typeof result === 'number' && !Number.isNaN(result)))
    return Number(result);
  throw new HowdahError(
    'BAD_RECORD',
    `It returned ${show(result)}. A comparator must return a number: negative, 0 for equal keys, or positive.`,
  );
}
