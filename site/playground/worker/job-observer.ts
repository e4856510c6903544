import type { Configuration, JobBundle } from '@howdah/contracts';
import type { TaskContext } from '@howdah/job-api';
import { JobLoader } from '@howdah/mr-core';
import type { Call } from '../data.js';
import type { Guard } from './guard.js';
import { INPUT } from './setup.js';
import { show } from './show.js';

/** The most calls, values and pairs that are kept of a run. */
const MAX_ITEMS = 200_000;

/** A job as the framework runs it, with its defaults filled in. */
export type Job = Awaited<ReturnType<JobLoader['load']>>[number];

type JobFunction = (...args: unknown[]) => unknown;
type Part = 'map' | 'combine' | 'reduce' | 'cleanup';

/** What one attempt's code has done. */
export interface Observed {
  readonly context: TaskContext;
  readonly calls: Call[];
  /** The line of the job that it ran last. */
  line?: number;
}

/** Loads jobs so that each call of their functions is watched. It changes none of their results. */
export class JobObserver extends JobLoader {
  private items = 0;

  /** By attempt. */
  readonly attempts = new Map<string, Observed>();
  /** The attempt whose code is running. */
  running?: TaskContext;

  constructor(private readonly guard: Guard) {
    super();
  }

  /** Whether something was not kept. */
  get isCut(): boolean {
    return this.items > MAX_ITEMS;
  }

  override async load(bundle: JobBundle, conf?: Configuration): Promise<Job[]> {
    return (await super.load(bundle, conf)).map((job) => this.watch(job));
  }

  private watch(job: Job): Job {
    // An object with a `run` method takes whole batches, and is left alone.
    const watched = <T>(part: Part, code: T): T =>
      typeof code === 'function' ? (this.watched(part, code as JobFunction) as T) : code;
    const sources = [...job.sources].map(
      ([name, { input, map }]) => [name, { input, map: watched('map', map) }] as const,
    );
    return {
      ...job,
      sources: new Map(sources),
      combine: watched('combine', job.combine),
      reduce: watched('reduce', job.reduce),
      cleanupMap: watched('cleanup', job.cleanupMap),
      cleanupReduce: watched('cleanup', job.cleanupReduce),
    };
  }

  private watched(part: Part, original: JobFunction): JobFunction {
    return (...args) => {
      const context = args.at(-1) as TaskContext;
      const [key, input] = part === 'cleanup' ? ['', ''] : args;
      const attempt = this.attempts.get(context.attempt) ?? { context, calls: [] };
      this.attempts.set(context.attempt, attempt);
      // A combiner's work shows in the partitions.
      const call: Call | undefined =
        part !== 'combine' && this.hasRoom()
          ? { kind: kindOf(part, context, input), key: show(key), values: [], pairs: [] }
          : undefined;
      if (call) attempt.calls.push(call);
      const keepValue = (value: unknown): void => {
        if (call && this.hasRoom()) call.values.push(show(value));
      };
      const keepPair = (pair: unknown): void => {
        if (call && Array.isArray(pair) && this.hasRoom())
          call.pairs.push([show(pair[0]), show(pair[1])]);
      };
      if (part === 'map') keepValue(input);
      if (part === 'reduce') args[1] = tapValues(input as Iterable<unknown>, keepValue);
      const run = <T>(work: () => T): T => this.runAs(attempt, work);
      return tapPairs(
        run(() => original(...args)),
        keepPair,
        run,
      );
    };
  }

  private runAs<T>(attempt: Observed, work: () => T): T {
    this.running = attempt.context;
    try {
      return work();
    } finally {
      attempt.line = this.guard.line;
      this.running = undefined;
    }
  }

  private hasRoom(): boolean {
    return ++this.items <= MAX_ITEMS;
  }
}

/** Whether a task reads the student's text, and not an earlier job's output or made-up records. */
export function readsText({ split }: TaskContext): boolean {
  return split?.file.path === INPUT;
}

function kindOf(
  part: Exclude<Part, 'combine'>,
  context: TaskContext,
  value: unknown,
): Call['kind'] {
  if (part !== 'map') return part === 'reduce' ? 'key' : part;
  return readsText(context) && typeof value === 'string' ? 'line' : 'record';
}

/** The same object, so that it still explains a mistake such as `values.length`. */
function tapValues(values: Iterable<unknown>, keep: (value: unknown) => void): Iterable<unknown> {
  const iterate = (): Iterator<unknown> =>
    tapIterator(values[Symbol.iterator](), keep, (work) => work());
  return new Proxy(values, {
    get(target, name) {
      if (name === Symbol.iterator) return iterate;
      const member: unknown = Reflect.get(target, name);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

type Run = <T>(work: () => T) => T;

/** What a job's function returned, with each pair shown to `keep` as the framework takes it. */
function tapPairs(pairs: unknown, keep: (pair: unknown) => void, run: Run): unknown {
  if (pairs instanceof Promise) return pairs.then((ready) => tapPairs(ready, keep, run));
  if (typeof pairs !== 'object' || pairs === null) return pairs;
  if (Symbol.iterator in pairs)
    return tapIterator((pairs as Iterable<unknown>)[Symbol.iterator](), keep, run);
  if (!(Symbol.asyncIterator in pairs)) return pairs;
  const iterator = (pairs as AsyncIterable<unknown>)[Symbol.asyncIterator]();
  const next = async (): Promise<IteratorResult<unknown>> => {
    const step = await run(() => iterator.next()).finally(() => run(() => undefined));
    if (!step.done) keep(step.value);
    return step;
  };
  return { [Symbol.asyncIterator]: () => ({ next }) };
}

function tapIterator(
  iterator: Iterator<unknown>,
  keep: (item: unknown) => void,
  run: Run,
): IterableIterator<unknown> {
  return {
    [Symbol.iterator]() {
      return this;
    },
    next() {
      const step = run(() => iterator.next());
      if (!step.done) keep(step.value);
      return step;
    },
  };
}
