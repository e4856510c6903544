import { HowdahError, type Configuration } from '@howdah/contracts';
import type { JobModule, TaskContext } from '@howdah/mr-core';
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

/** What a job's functions call on. */
export interface Surroundings {
  /** Called as each attempt begins. */
  begin(context: TaskContext): Promise<void>;
  /** Takes virtual time. */
  work(context: TaskContext, durationMs: number): Promise<void>;
}

/** A planned job: its input, its functions, and the model of what it should give. */
export class WordCount {
  /** Its input file. */
  readonly input: string;
  /** Its output folder. */
  readonly output: string;
  private readonly lines: readonly (readonly string[])[];

  constructor(
    /** What was planned. */
    readonly plan: PlannedJob,
    /** Such as `job1`. */
    readonly name: string,
    random: SeededRandom,
  ) {
    this.input = `/${name}-input`;
    this.output = `/${name}-output`;
    const line = (): string[] => Array.from({ length: WORDS_PER_LINE }, () => random.pick(WORDS));
    this.lines = Array.from({ length: plan.lines }, line);
  }

  /** The text of its input. */
  get text(): string {
    return this.lines.map((words) => `${words.join(' ')}\n`).join('');
  }

  /** The job to submit. */
  definition({ begin, work }: Surroundings): JobModule {
    const { badLine, workMs, combines, reducers, splitBytes, conf } = this.plan;
    const sum = (word: string, counts: Iterable<number>): [string, number][] => [
      [word, [...counts].reduce((total, count) => total + count)],
    ];
    return {
      name: this.name,
      reducers,
      conf: { ...conf, ...ON_BAD_LINE[badLine ?? ''], 'mapred.max.split.size': String(splitBytes) },
      setupMap: begin,
      async map(offset: number, line: string, context: TaskContext) {
        await work(context, workMs);
        if (badLine && offset === 0) throw new HowdahError('TASK_FAILED', 'The line is bad.');
        context.counter('Word count', 'lines').increment();
        return line.split(' ').map((word) => [word, 1] as const);
      },
      ...(reducers > 0 && {
        ...(combines && { combine: sum }),
        partition: reducerOf,
        setupReduce: begin,
        async reduce(word: string, counts: Iterable<number>, context: TaskContext) {
          await work(context, workMs);
          return sum(word, counts);
        },
      }),
    };
  }

  /** The text of each reduce's part, as one plain loop gives it. With no reduces, of all parts. */
  expectedParts(): string[] {
    const { reducers } = this.plan;
    const words = this.goodLines().flat();
    if (reducers === 0) return [words.map((word) => `${word}\t1\n`).join('')];
    const parts = Array<string>(reducers).fill('');
    for (const word of WORDS) {
      const count = words.filter((other) => other === word).length;
      if (count > 0) parts[reducerOf(word, reducers)] += `${word}\t${count}\n`;
    }
    return parts;
  }

  /** Some counters, by name. */
  expectedCounters(): Record<string, number> {
    const lines = this.goodLines();
    return {
      lines: lines.length,
      MAP_OUTPUT_RECORDS: lines.flat().length,
      REDUCE_OUTPUT_RECORDS: this.plan.reducers > 0 ? new Set(lines.flat()).size : 0,
    };
  }

  private goodLines(): readonly (readonly string[])[] {
    const { badLine, splitBytes } = this.plan;
    if (badLine === 'give-up') return this.lines.slice(Math.ceil(splitBytes / LINE_BYTES));
    return this.lines.slice(badLine ? 1 : 0);
  }
}

function reducerOf(word: string, reducers: number): number {
  return WORDS.indexOf(word) % reducers;
}
