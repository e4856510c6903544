/* The locale and the time zone, which a process takes from its machine. */
import type { Workload } from '../workloads.js';

const HOUR_MS = 3_600_000;

/** The variables for a process that sorts text, writes numbers and tells the hour unlike this one. */
export function otherRegion(): { LC_ALL: string; TZ: string } {
  const sortsAsDanish = 'aa'.localeCompare('z') > 0;
  const isFarEast = new Date().getTimezoneOffset() < -5 * 60;
  return {
    LC_ALL: sortsAsDanish ? 'en_US.UTF-8' : 'da_DK.UTF-8',
    TZ: isFarEast ? 'America/St_Johns' : 'Pacific/Chatham',
  };
}

/** The order of each pair depends on the language. */
const PAIRS = [
  ['aaron', 'bob'],
  ['ann', 'Ann'],
  ['\u00f6zil', 'paul'],
] as const;

/** Two jobs compete for one slot, every five hours for a week, so at each hour and on each day. */
export const regionalWorkload: Workload = {
  nodes: 1,
  slots: 1,
  jobs: [],
  steps: Array.from({ length: 34 }, (_, round) => [
    ...PAIRS[round % PAIRS.length]!.map((name, index) => ({
      submit: {
        ...{ maps: round % 2 === 0 ? 2 : 3 - index, taskMs: 300 },
        ...{ user: name, pool: name, name },
        priority: round % 4 === 3 && index === 0 ? ('LOW' as const) : undefined,
      },
    })),
    { runUntil: 'idle' as const },
    { pauseMs: 5 * HOUR_MS },
  ]).flat(),
};
