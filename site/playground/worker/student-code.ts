import {
  countRacks,
  HowdahError,
  messageOf,
  networkDistance,
  PRIORITIES,
  type JobBundle,
} from '@howdah/contracts';
import { JobLoader } from '@howdah/mr-core';
import type { Part } from '../scenario.js';
import { compile, compileJob, JOB_FILE } from './compile.js';
import { Guard, type GuardListeners } from './guard.js';
import { JobObserver, type Job } from './job-observer.js';
import { show } from './show.js';
import { JobTimers } from './timers.js';

/** What a scheduler, a placement or a coordinator can import from `howdah`. */
const PART_API = { countRacks, HowdahError, networkDistance, PRIORITIES };

const MAX_REDUCERS = 100;

/** A job's bundle, and what watches it run. */
export interface WatchedJob {
  readonly bundle: JobBundle;
  readonly guard: Guard;
  readonly observer: JobObserver;
  readonly timers: JobTimers;
}

/**
 * Compiles a job so that it is guarded and observed. A bundle is text, so it finds its guard and its timers in globals.
 * @throws `INVALID_JOB`
 */
export function watchJob(source: string, listeners: GuardListeners): WatchedJob {
  const guard = new Guard(JOB_FILE, source, listeners);
  const timers = new JobTimers(guard, (error) =>
    listeners.onStop(guard.withLine(`A timer failed: ${show(error)}`)),
  );
  Object.assign(globalThis, { jobGuard: guard, jobTimers: timers });
  const prelude = 'const { setTimeout, clearTimeout } = jobTimers;';
  const bundle = compileJob(source, { guard: 'jobGuard', prelude });
  return { bundle, guard, observer: new JobObserver(guard), timers };
}

/**
 * The job, or each job of a chain. One that cannot load is refused here, before the text is written.
 * @throws `INVALID_JOB`
 */
export async function loadChain({ bundle, guard, observer }: WatchedJob): Promise<Job[]> {
  const chain = await guard.untilLoaded(observer.load(bundle)).catch((error: unknown) => {
    const problem = messageOf(error);
    const unknownPart = /no part called "(\w+)"/.exec(problem)?.[1];
    if (unknownPart) refuse(guard.withLine(problem, guard.lineWith(unknownPart)));
    if (/as it loaded|refused to start/.test(problem)) refuse(guard.withLine(problem));
    throw error;
  });
  if (chain.length === 0)
    refuse(
      'The playground runs a job or a chain, and this is a flow. Run it with the howdah command.',
    );
  if (chain.some(({ reducers = 0 }) => reducers > MAX_REDUCERS)) {
    const problem = `The playground runs up to ${MAX_REDUCERS} reducers. Use fewer, or the howdah command.`;
    refuse(guard.withLine(problem, guard.lineWith('reducers')));
  }
  return chain;
}

function refuse(problem: string): never {
  throw new HowdahError('INVALID_JOB', problem);
}

/** The methods of a part that have no reason to throw. */
const DECIDING_METHODS = ['assign', 'chooseTargets', 'chooseExcess', 'sortForReading', 'step'];

/** A student's part, ready to be made. */
export interface LoadedPart {
  readonly factory: (...options: unknown[]) => object;
  readonly guard: Guard;
}

/** The same factory. An error in a decision goes to `onError` with its line, since a daemon would only log it. */
export function reportingErrors(
  { factory, guard }: LoadedPart,
  onError: (problem: string) => void,
): LoadedPart['factory'] {
  const attempt = <T>(name: string, work: () => T): T => {
    try {
      return work();
    } catch (error) {
      onError(guard.withLine(`${name} failed: ${messageOf(error).slice(0, 2000)}`));
      throw error;
    }
  };
  const watch = (part: object): object =>
    new Proxy(Object.create(part) as object, {
      get(_, name) {
        const member: unknown = Reflect.get(part, name);
        if (typeof member !== 'function') return member;
        const bound = member.bind(part) as (...args: unknown[]) => unknown;
        if (!DECIDING_METHODS.includes(String(name))) return bound;
        return (...args: unknown[]) => attempt(String(name), () => bound(...args));
      },
    });
  return Object.assign(
    (...options: unknown[]) => attempt('The default export', () => watch(factory(...options))),
    factory,
  );
}

/**
 * The factory that a part's file exports, and its guard.
 * @throws `INVALID_JOB`
 */
export async function loadPart(
  { port, source }: Part,
  listeners: GuardListeners,
): Promise<LoadedPart> {
  const file = `/${port}.ts`;
  const guard = new Guard(file, source, listeners);
  Object.assign(globalThis, { partGuard: guard, partApi: PART_API });
  const { code } = compile(source, { file, api: PART_API, guard: 'partGuard' });
  const factory = await guard
    .untilLoaded(new JobLoader().evaluate({ code: `require = () => partApi; ${code}` }))
    .catch((error: Error) => {
      throw new HowdahError(
        'INVALID_JOB',
        guard.withLine(error.message.replace("job's", `${port}'s`)),
      );
    });
  if (typeof factory === 'function') return { factory: factory as LoadedPart['factory'], guard };
  throw new HowdahError(
    'INVALID_JOB',
    `${port}.ts must export, as its default, a function that makes the ${port}.`,
  );
}
