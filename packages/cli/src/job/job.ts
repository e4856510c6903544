import { HowdahError, isJobId, PRIORITIES } from '@howdah/contracts';
import { counterGroups, type JobAdmin, type TaskLog } from '@howdah/mr-core';
import { isUnderHadoopName } from '../generic/site.js';
import { isFrameworkCounter } from '../run/hadoop-counters.js';
import type { JOB_FLAGS } from './flags.js';
import {
  hadoopStatusLines,
  historyLines,
  jobTable,
  STATE_NUMBERS,
  statusLines,
} from './layouts.js';
import type { Actions } from './perform.js';

/** Hadoop's scripts name its own counter groups by their Java classes. */
const GROUPS_BY_CLASS = new Map<string, string>([
  ['org.apache.hadoop.mapred.Task$Counter', counterGroups.framework],
  ['org.apache.hadoop.mapreduce.TaskCounter', counterGroups.framework],
  ['org.apache.hadoop.mapred.JobInProgress$Counter', counterGroups.job],
  ['org.apache.hadoop.mapreduce.JobCounter', counterGroups.job],
  ['org.apache.hadoop.mapreduce.FileSystemCounter', counterGroups.fileSystem],
  ['org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter', counterGroups.input],
  ['org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter', counterGroups.output],
]);

/** What each flag of `howdah job` does. */
export const jobActions: Actions<keyof typeof JOB_FLAGS> = {
  async *'-list'({ jobs }, [all]) {
    const { jobs: listed, unreadable } = await jobs.listWithUnreadable({ all: !!all });
    if (all) {
      const legend = Object.entries(STATE_NUMBERS).map(
        ([state, n]) => `\t${state[0]}${state.slice(1).toLowerCase()} : ${n}`,
      );
      yield* [
        `${listed.length + unreadable.length} jobs submitted`,
        'States are:',
        legend.join(''),
      ];
    } else yield `${listed.length} jobs currently running`;
    yield* jobTable(listed);
    for (const { job, problem } of unreadable)
      yield [job, 'NA', 'NA', 'NA', 'NA', problem].join('\t');
  },
  async *'-status'({ jobs }, [job]) {
    const status = await jobs.status(job);
    yield* isUnderHadoopName() ? hadoopStatusLines(status) : statusLines(status);
  },
  async *'-counter'({ jobs }, [job, groupOrClass, name]) {
    const group = GROUPS_BY_CLASS.get(groupOrClass) ?? groupOrClass;
    const { counters } = await jobs.status(job);
    const found = counters.find((counter) => counter.group === group && counter.name === name);
    if (!found && !isFrameworkCounter(group, name)) {
      const problem = `${job} has no counter "${name}" in the group "${group}".`;
      throw new HowdahError('NOT_FOUND', `${problem} See howdah job -status ${job}.`);
    }
    yield String(found?.value ?? 0);
  },
  async *'-events'({ jobs }, [job, fromText, countText]) {
    const [from, count] = [wholeNumber(fromText), wholeNumber(countText)];
    const ended = (await jobs.attempts(job)).filter(({ finishedMs }) => finishedMs !== undefined);
    const events = ended.sort((a, b) => a.finishedMs! - b.finishedMs!).slice(from, from + count);
    yield* [
      `Task completion events for ${job}`,
      `Number of events (from ${from}) are: ${events.length}`,
    ];
    for (const { state, attempt, host } of events) yield `${state} ${attempt} ${host}`;
  },
  async *'-history'({ jobs }, [all, jobOrOutput]) {
    const job = isJobId(jobOrOutput) ? jobOrOutput : await jobs.findByOutput(jobOrOutput);
    yield* historyLines(await jobs.status(job), await jobs.attempts(job), !!all);
  },
  async *'-logs'({ jobs }, [id]) {
    const missing: TaskLog[] = [];
    for await (const log of jobs.logs(id)) {
      const { attempt, host, text, problem, isLost } = log;
      if (problem || isLost) missing.push(log);
      if (!text) continue;
      if (attempt !== id) yield `==> ${attempt} on ${host} <==`;
      yield text.replace(/\n$/, '');
    }
    if (missing[0]) throw missingLogError(missing[0], missing.length);
  },
  async *'-list-attempt-ids'({ jobs }, [job, typeText, stateText]) {
    const type = oneOf(['map', 'reduce'], typeText);
    const state =
      oneOf(['running', 'completed'], stateText) === 'running' ? 'RUNNING' : 'SUCCEEDED';
    for (const record of await jobs.attempts(job)) {
      if (record.type === type && record.state === state) yield record.attempt;
    }
  },
  '-list-active-trackers': ({ jobs }) => trackerNames(jobs, false),
  '-list-blacklisted-trackers': ({ jobs }) => trackerNames(jobs, true),
  async *'-kill'({ jobs }, [job]) {
    const { state } = await jobs.kill(job);
    if (state !== 'KILLED')
      throw new HowdahError('INVALID_ARGUMENT', `${job} has already ${state.toLowerCase()}.`);
    yield `Killed job ${job}`;
  },
  async *'-set-priority'({ jobs }, [job, priority]) {
    await jobs.setPriority(job, oneOf(PRIORITIES, priority));
    yield 'Changed job priority.';
  },
  async *'-kill-task'({ jobs }, [attempt]) {
    await jobs.killAttempt(attempt);
    yield `Killed task ${attempt}`;
  },
  async *'-fail-task'({ jobs }, [attempt]) {
    await jobs.failAttempt(attempt);
    yield `Killed task ${attempt} by failing it`;
  },
};

function missingLogError({ attempt, host, problem }: TaskLog, count: number): HowdahError {
  const others = count > 1 ? ` In all, ${count} logs are missing.` : '';
  if (problem)
    return new HowdahError(
      'CONNECTION_LOST',
      `The log of ${attempt} is on ${host}. ${problem}${others}`,
    );
  const cause = `The TaskTracker on ${host} loses its logs when it restarts, and keeps only those of its latest attempts.`;
  return new HowdahError('NOT_FOUND', `The log of ${attempt} is lost. ${cause}${others}`);
}

async function* trackerNames(jobs: JobAdmin, blacklisted: boolean): AsyncGenerator<string, void> {
  const trackers = (await jobs.trackers()).filter(
    ({ isBlacklisted }) => isBlacklisted === blacklisted,
  );
  yield* trackers.map(({ host, address }) => `tracker_${host}:${address}`).sort();
}

function oneOf<Word extends string>(words: readonly Word[], text: string): Word {
  const found = words.find((word) => word.toLowerCase() === text.toLowerCase());
  if (found) return found;
  throw new HowdahError('INVALID_ARGUMENT', `"${text}" is not one of ${words.join(', ')}.`);
}

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new HowdahError('INVALID_ARGUMENT', `"${text}" is not a whole number.`);
}
