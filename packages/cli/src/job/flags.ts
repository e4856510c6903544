/** One of Hadoop's flags, each of which is a command of its own. */
export interface Flag {
  /** Its arguments. Those in square brackets are words that may be left out. */
  readonly takes: readonly string[];
  /** What it does, as the help says it. */
  readonly does: string;
}

/** The flags of `howdah job`. */
export const JOB_FLAGS = {
  '-list': { takes: ['[all]'], does: 'list the running jobs, or all known jobs' },
  '-status': { takes: ['<job>'], does: "show a job's state, progress and counters" },
  '-counter': { takes: ['<job>', '<group>', '<name>'], does: 'print one counter' },
  '-events': {
    takes: ['<job>', '<from>', '<count>'],
    does: 'list attempts in the order in which they ended',
  },
  '-history': { takes: ['[all]', '<job | output folder>'], does: "summarize a job's attempts" },
  '-logs': { takes: ['<job | attempt>'], does: 'print what attempts have printed' },
  '-list-attempt-ids': {
    takes: ['<job>', '<map | reduce>', '<running | completed>'],
    does: "list a job's attempts",
  },
  '-list-active-trackers': { takes: [], does: 'list the TaskTrackers that get tasks' },
  '-list-blacklisted-trackers': { takes: [], does: 'list the blacklisted TaskTrackers' },
  '-kill': { takes: ['<job>'], does: 'kill a job, and remove its output' },
  '-set-priority': { takes: ['<job>', '<priority>'], does: "change a job's priority" },
  '-kill-task': { takes: ['<attempt>'], does: 'kill an attempt; it does not count as a failure' },
  '-fail-task': { takes: ['<attempt>'], does: 'kill an attempt, and count it as a failure' },
} as const satisfies Record<string, Flag>;

/** The flags of `howdah queue`. */
export const QUEUE_FLAGS = {
  '-list': { takes: [], does: 'list the queues' },
  '-info': { takes: ['<queue>', '[-showJobs]'], does: 'show a queue, and its running jobs' },
  '-showacls': { takes: [], does: 'show what you may do in each queue' },
} as const satisfies Record<string, Flag>;

/** A flag's arguments, in the order of {@link Flag.takes}. A word that was left out is empty. */
export type Arguments = readonly [string, string, string];

/** `given` as the arguments of `flag`, or `undefined` if they do not fit. */
export function matchArguments({ takes }: Flag, given: readonly string[]): Arguments | undefined {
  const rest = [...given];
  const hasWord = given.length === takes.length;
  const matched = takes.map((wanted) => {
    if (!wanted.startsWith('[')) return rest.shift();
    return hasWord && `[${rest[0]}]` === wanted ? rest.shift() : '';
  });
  const [first = '', second = '', third = ''] = matched;
  return rest.length > 0 || matched.includes(undefined) ? undefined : [first, second, third];
}
