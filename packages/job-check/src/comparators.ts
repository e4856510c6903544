/*
 * Finds comparators that answer yes or no, such as `(a, b) => a > b`, and repairs them. Asked both ways
 * round, such a one still tells the order. If the repair changes the output, the comparator is at fault.
 */
import type { Job } from '@howdah/mr-core/planning';
import { property, type Property } from './realm.js';

type Comparator = (a: unknown, b: unknown) => number;

/** A comparator that contradicts itself. */
export interface BadComparator {
  /** The job's `sort` or `group`, or one that the job gives to an array's `sort`. */
  readonly role: 'sort' | 'group' | 'array';
  /** Its code. */
  readonly source: string;
}

type Report = (found: BadComparator) => void;

/** `job` with its `sort` and `group` repaired. */
export function withRepairedComparators(job: Job, report: Report): Job {
  const { sort, group } = job;
  return {
    ...job,
    sort: typeof sort === 'function' ? repairedOrder(sort, 'sort', report) : sort,
    group: typeof group === 'function' ? repairedGroup(group, report) : group,
  };
}

/** Versions of an array's `sort` and `toSorted` that repair their comparator. */
export function repairingSorts(report: Report): Property[] {
  const typedArrays = Object.getPrototypeOf(Uint8Array.prototype) as object;
  return [Array.prototype, typedArrays].flatMap((prototype) =>
    ['sort', 'toSorted'].map((name) => {
      const sort = Reflect.get(prototype, name) as (compare?: Comparator) => unknown;
      return property(prototype, name, function (this: unknown, compare?: Comparator) {
        const isOwn = typeof compare === 'function';
        return sort.call(this, isOwn ? repairedOrder(compare, 'array', report) : compare);
      });
    }),
  );
}

function repairedOrder(
  compare: Comparator,
  role: BadComparator['role'],
  report: Report,
): Comparator {
  const found = { role, source: String(compare) };
  return (a, b) => {
    const [forward, backward] = [signOf(compare(a, b)), signOf(compare(b, a))];
    if ((forward === 0) !== (backward === 0)) report(found);
    return forward || -backward;
  };
}

/** Only equality counts in a group. Two keys are equal if they get the answer that one key gets twice. */
function repairedGroup(compare: Comparator, report: Report): Comparator {
  const found = { role: 'group', source: String(compare) } as const;
  return (a, b) => {
    const [forward, backward] = [signOf(compare(a, b)), signOf(compare(b, a))];
    const ofEqual = signOf(compare(a, a));
    const isEqual = forward === ofEqual && backward === ofEqual;
    if (isEqual !== (forward === 0)) report(found);
    return isEqual ? 0 : forward || 1;
  };
}

function signOf(answer: unknown): number {
  return Math.sign(Number(answer)) || 0;
}
