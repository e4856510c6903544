import { HowdahError, type Configuration } from '@howdah/contracts';
import type { JobModule, TaskContext } from '@howdah/job-api';
import type { SeededRandom } from '../../random.js';
import type { PlannedJob } from '../plan/plan.js';

const WORDS = ['a', 'b', 'c', 'd', 'e'];
const WORDS_PER_LINE = 4;

/** The length of each line of a job's input. */
export const LINE_BYTES = 2 * WORDS_PER_LINE;

const ON_BAD_LINE: Readonly<Record<string, Configuration>> = {
  skip: { 'mapred.skip.map.max.skip.records': '1', 'mapred.skip.attempts.to.start.skipping': '1' },
  'give-up': { 'mapred.max.map.failures.percent': '50' },
};

/** The callbacks through which the simulation controls a job's functions. */
export interface JobHooks {
  /** Called as each attempt begins. */
  begin(context: TaskContext): Promise<void>;
  /** Takes virtual time. */
  work(context: TaskContext, durationMs: number): Promise<void>;
}

/** A planned job: its input, its functions, and its expected results. */
export class WordCount {
  readonly input: string;
  readonly output: string;
  /** Whether a fault tried to replace its input while it ran. The job is then allowed to fail. */
  isInputReplaced = false;
  private readonly lines: readonly (readonly string[])[];

  constructor(
    readonly plan: PlannedJob,
    /** Such as `job1`. */
    readonly name: string,
    private readonly random: SeededRandom,
    /** Who submits it; by default, the cluster's owner. */
    readonly user?: string,
  ) {
    const home = user === undefined ? '' : `/user/${user}`;
    this.input = `${home}/${name}-input`;
    this.output = `${home}/${name}-output`;
    const line = (): string[] => Array.from({ length: WORDS_PER_LINE }, () => random.pick(WORDS));
    this.lines = Array.from({ length: plan.lines }, line);
  }

  get text(): string {
    return this.lines.map((words) => `${words.join(' ')}\n`).join('');
  }

  definition({ begin, work }: JobHooks): JobModule {
    const { badLine, workMs, combines, isRandom, reducers, splitBytes, conf } = this.plan;
    const sum = (word: string, counts: Iterable<number>): [string, number][] => [
      [word, [...counts].reduce((total, count) => total + count)],
    ];
    // A salted key is a word and the number of a reducer, as in "a1".
    const keyOf = (word: string): string => (isRandom ? word + this.random.below(reducers) : word);
    return {
      name: this.name,
      reducers,
      conf: { ...conf, ...ON_BAD_LINE[badLine ?? ''], 'mapred.max.split.size': String(splitBytes) },
      setupMap: begin,
      async map(offset: number, line: string, context: TaskContext) {
        await work(context, workMs);
        if (badLine && offset === 0) throw new HowdahError('TASK_FAILED', 'The line is bad.');
        context.counter('Word count', 'lines').increment();
        return line.split(' ').map((word) => [keyOf(word), 1] as const);
      },
      ...(reducers > 0 && {
        ...(combines && { combine: sum }),
        partition: isRandom ? (key: string) => Number(key.slice(1)) : reducerOf,
        setupReduce: begin,
        async reduce(word: string, counts: Iterable<number>, context: TaskContext) {
          await work(context, workMs);
          return sum(word, counts);
        },
      }),
    };
  }

  /**
   * Puts the job's part files in a form that does not depend on splits or randomness. That is each
   * reduce's text; with no reduces, all the text; and for a random job, each word's total over its
   * salted keys.
   */
  comparable(parts: readonly string[]): readonly string[] {
    if (this.plan.reducers === 0) return [parts.join('')];
    if (!this.plan.isRandom) return parts;
    const pairs = parts
      .flatMap((part) => part.split('\n').slice(0, -1))
      .map((line) => line.split('\t'));
    const words = pairs.flatMap(([key = '', count]) =>
      Array<string>(Number(count)).fill(key.slice(0, -1)),
    );
    return countWords(words, 1);
  }

  /** What {@link comparable} should return, computed without MapReduce. */
  expectedParts(): string[] {
    const { reducers, isRandom } = this.plan;
    const words = this.goodLines().flat();
    if (reducers === 0) return [words.map((word) => `${word}\t1\n`).join('')];
    return countWords(words, isRandom ? 1 : reducers);
  }

  /** The values that some counters should have, by name. */
  expectedCounters(): Record<string, number> {
    const { reducers, isRandom } = this.plan;
    const lines = this.goodLines();
    return {
      lines: lines.length,
      MAP_OUTPUT_RECORDS: lines.flat().length,
      ...(!isRandom && { REDUCE_OUTPUT_RECORDS: reducers > 0 ? new Set(lines.flat()).size : 0 }),
    };
  }

  private goodLines(): readonly (readonly string[])[] {
    const { badLine, splitBytes } = this.plan;
    if (badLine === 'give-up') return this.lines.slice(Math.ceil(splitBytes / LINE_BYTES));
    return this.lines.slice(badLine ? 1 : 0);
  }
}

function countWords(words: readonly string[], reducers: number): string[] {
  const parts = Array<string>(reducers).fill('');
  for (const word of [...new Set(words)].sort()) {
    const count = words.filter((other) => other === word).length;
    parts[reducerOf(word, reducers)] += `${word}\t${count}\n`;
  }
  return parts;
}

function reducerOf(word: string, reducers: number): number {
  return Math.max(0, WORDS.indexOf(word)) % reducers;
}
