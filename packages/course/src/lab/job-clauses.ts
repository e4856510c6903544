import type { Requirement } from '@howdah/conformance';

/** A visitor, a time in seconds, and a page. */
export type Click = readonly [visitor: string, seconds: number, page: string];

/** One run of the job lab's job. */
export interface JobCase {
  /** The input files. A string is a line that is not a valid click. */
  readonly files: readonly (readonly (Click | string)[])[];
  /** The value of `visits.gap.seconds`, if it is set. */
  readonly gapSeconds?: number;
  readonly reducers?: number;
  /** The most records that may reach the reducers. */
  readonly maxShuffled?: number;
}

/** A requirement of the job lab, and the run that checks it. */
export interface JobClause extends Requirement {
  /** Makes the case. `random(n)` is a whole number below `n`, which the seed decides. */
  given(random: (below: number) => number): JobCase;
}

const DEFAULT_GAP_SECONDS = 1800;

const clicksAt = (visitor: string, ...times: number[]): Click[] =>
  times.map((seconds) => [visitor, seconds, '/']);

/** Three files of clicks in no order, by several visitors, over `spanSeconds`. */
function traffic(random: (below: number) => number, each: number, spanSeconds: number): Click[][] {
  const click = (): Click => [`v${random(8)}`, random(spanSeconds), `/page/${random(5)}`];
  return Array.from({ length: 3 }, () => Array.from({ length: each }, click));
}

/** The job lab's clauses, in the order of its handout's steps. */
export const jobClauses: readonly JobClause[] = [
  {
    id: 'JOB-1',
    level: 'MUST',
    text: 'A single click is a visit. Its time is both the start and the end, and its count is 1.',
    reason:
      'The map turns a line into a pair, and pairs with the same key go to the same reduce call.',
    given: (random) => ({
      files: [
        [
          ['ada', random(9000), '/'],
          ['bo b', 20, '/a b'],
        ],
      ],
    }),
  },
  {
    id: 'JOB-2',
    level: 'MUST',
    text: 'A pause of up to 1800 s does not end a visit. A longer pause starts a new one.',
    reason: 'A reduce sees all the values of a key, and may emit any number of pairs.',
    given: () => ({ files: [clicksAt('ada', 1000, 1010, 1010, 2810, 4611, 4620)] }),
  },
  {
    id: 'JOB-3',
    level: 'MUST',
    text: "Clicks may come in any order, from any file. A visitor's visits come out earliest first.",
    reason: 'The shuffle sorts keys. Values come in whatever order the maps emitted them.',
    given: () => ({ files: [clicksAt('ada', 10_000, 900, 3000), clicksAt('ada', 2000, 80, 9000)] }),
  },
  {
    id: 'JOB-4',
    level: 'MUST',
    text: 'A line that is not a valid click is left out, and counted as `BAD_LINES` in the group `Visits`.',
    reason:
      'One damaged line must not fail a long job, but the user must learn that it was left out.',
    given: () => ({
      files: [
        ['ada\t5', '', ...clicksAt('ada', 7), 'ada\tnoon\t/', 'ada\t\t/'],
        ['\t9\t/', 'ada\t1.5\t/', 'ada\t-3\t/', 'ada\t8\t/\tmore'],
      ],
    }),
  },
  {
    id: 'JOB-5',
    level: 'MUST',
    text: '`-D visits.gap.seconds=N` sets the longest pause.',
    reason: 'Tasks run on other machines, and the configuration is how a setting gets there.',
    given: (random) => {
      const gapSeconds = 10 + random(50);
      return { gapSeconds, files: [clicksAt('ada', 0, gapSeconds, 2 * gapSeconds + 1)] };
    },
  },
  {
    id: 'JOB-6',
    level: 'MUST',
    text: 'A combiner shrinks the shuffle: 3000 clicks in a few visits reach the reducers as 100 records at most.',
    reason: 'A large job spends much of its time sending data from the maps to the reduces.',
    given: (random) => ({ files: traffic(random, 1000, 1500), maxShuffled: 100 }),
  },
  {
    id: 'JOB-7',
    level: 'MUST',
    text: 'Parts of a visit from different maps are joined, even if they overlap or one lies inside another.',
    reason: 'A combiner may see any subset of the values, so the reduce gets pieces of visits.',
    given: () => ({
      files: [clicksAt('ada', 0, 1500, 3000, 4500), clicksAt('ada', 100), clicksAt('ada', 6000)],
    }),
  },
  {
    id: 'JOB-8',
    level: 'MUST',
    text: "With three reducers, a day's traffic gives the same visits.",
    reason: 'The answer must not depend on how the work is divided.',
    given: (random) => ({ files: traffic(random, 150, 86_400), reducers: 3 }),
  },
];

/** The correct output for a case, computed click by click with no MapReduce. */
export function expectedVisits({ files, gapSeconds = DEFAULT_GAP_SECONDS }: JobCase): string[] {
  const clicks = files.flat().filter((line) => typeof line !== 'string');
  clicks.sort(([a, aSeconds], [b, bSeconds]) => a.localeCompare(b) || aSeconds - bSeconds);
  const visits: { visitor: string; start: number; end: number; count: number }[] = [];
  for (const [visitor, seconds] of clicks) {
    const last = visits.at(-1);
    if (last?.visitor === visitor && seconds - last.end <= gapSeconds) {
      [last.end, last.count] = [seconds, last.count + 1];
    } else visits.push({ visitor, start: seconds, end: seconds, count: 1 });
  }
  return visits.map(({ visitor, start, end, count }) => `${visitor}\t[${start},${end},${count}]`);
}
