/* One attempt, started and watched as a TaskTracker does it. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  HowdahError,
  partName,
  type AttemptId,
  type LocalJob,
  type TaskLauncher,
  type TaskSpec,
  type Umbilical,
} from '@howdah/contracts';
import { expectThat } from '../expect.js';

/** The arguments of each call on an umbilical so far, by its method. */
export type UmbilicalCalls = { [Method in keyof Umbilical]: Parameters<Umbilical[Method]>[] };

/** An attempt that has been started. */
export interface Started {
  readonly attempt: AttemptId;
  /** What `run` gave. */
  readonly ended: Promise<void>;
  readonly calls: UmbilicalCalls;
  /** The methods of the umbilical that were called after `run` had settled. */
  readonly lateCalls: readonly string[];
  hasEnded(): boolean;
  /** Aborts its signal. Each call that is open on its umbilical then rejects. */
  kill(): void;
  /** Waits for `condition`, and fails if the attempt ends first. */
  until(what: string, condition: () => boolean): Promise<void>;
  /** The part file that it has committed, if it has. */
  committed(): string | undefined;
}

/** A promise that never settles, like a request to a TaskTracker that has nothing new. */
export function never<T>(): Promise<T> {
  return new Promise(() => undefined);
}

/** A request that the attempt makes, and that the clause answers when it chooses. */
export function pendingRequest(): { ask(): Promise<void>; isAsked(): boolean; answer(): void } {
  let isAsked = false;
  let answer!: () => void;
  const answered = new Promise<void>((resolve) => (answer = resolve));
  return { ask: () => ((isAsked = true), answered), isAsked: () => isAsked, answer };
}

/** Answers that each of a job's maps was given up, so that a reduce ends with nothing to copy. */
export function allMapsGivenUp({ id, maps }: LocalJob): Umbilical['mapCompletions'] {
  const completions = Array.from({ length: maps }, (_, map) => ({
    attempt: `${id.replace('job', 'attempt')}_m_${String(map).padStart(6, '0')}_3`,
    map,
  }));
  return async (from) => (from < maps ? completions.slice(from) : never());
}

/**
 * Calls `run`. The umbilical allows everything and knows of no finished map, unless `answers` differ.
 * @param isKilled - Whether the signal is aborted before the call.
 */
export function startAttempt(
  launcher: TaskLauncher,
  job: LocalJob,
  task: TaskSpec,
  { answers = {}, isKilled = false }: { answers?: Partial<Umbilical>; isKilled?: boolean } = {},
): Started {
  const controller = new AbortController();
  const killed = new Promise<never>((_, reject) =>
    controller.signal.addEventListener('abort', () => reject(controller.signal.reason)),
  );
  killed.catch(() => undefined);
  const kill = (): void =>
    controller.abort(new HowdahError('CANCELLED', 'The attempt was killed.'));
  const calls: UmbilicalCalls = {
    statusUpdate: [],
    report: [],
    fetchFailed: [],
    mapCompletions: [],
    reportNextRecordRange: [],
    commitPending: [],
  };
  const lateCalls: string[] = [];
  let hasEnded = false;

  function note<Method extends keyof Umbilical>(
    method: Method,
    ...args: UmbilicalCalls[Method][number]
  ): void {
    (calls[method] as unknown[]).push(args);
    if (hasEnded) lateCalls.push(method);
  }
  const untilKilled = <T>(answer: T | Promise<T>): Promise<T> => Promise.race([killed, answer]);
  const umbilical: Umbilical = {
    statusUpdate: (status) => note('statusUpdate', status),
    report: (event) => note('report', event),
    fetchFailed(map, reason) {
      note('fetchFailed', map, reason);
      answers.fetchFailed?.(map, reason);
    },
    mapCompletions(from) {
      note('mapCompletions', from);
      return untilKilled(answers.mapCompletions?.(from) ?? never());
    },
    reportNextRecordRange(range) {
      note('reportNextRecordRange', range);
      return untilKilled(answers.reportNextRecordRange?.(range));
    },
    commitPending() {
      note('commitPending');
      return untilKilled(answers.commitPending?.());
    },
  };

  if (isKilled) kill();
  const ended = launcher.run(job, task, umbilical, controller.signal);
  void Promise.allSettled([ended]).then(() => (hasEnded = true));
  const { attempt, type, partition } = task;
  const part = join(job.output.path, '_temporary', attempt, partName(type, partition));
  return {
    attempt,
    ended,
    calls,
    lateCalls,
    kill,
    hasEnded: () => hasEnded,
    committed: () => (existsSync(part) ? readFileSync(part, 'utf8') : undefined),
    async until(what, condition) {
      while (!condition() && !hasEnded && !controller.signal.aborted) await sleep(5);
      if (!condition()) await ended;
      expectThat(condition(), `run resolved before ${what}.`);
    },
  };
}

/** Expects an attempt to fail, and resolves to its error. */
export async function expectFailure(what: string, { ended }: Started): Promise<unknown> {
  const [result] = await Promise.allSettled([ended]);
  expectThat(result.status === 'rejected', `run should reject ${what}, but resolves.`);
  return result.reason;
}
