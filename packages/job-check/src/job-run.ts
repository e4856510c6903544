import {
  jobId,
  messageOf,
  overlay,
  type Clock,
  type FileWriter,
  type LocalJob,
} from '@howdah/contracts';
import { ByteWriter } from '@howdah/io';
import type { OutputFormat } from '@howdah/job-api';
import { LocalRunner, type LocalRun } from '@howdah/mr-core';
import { jobSettings, readJobSettings } from '@howdah/mr-core/keys';
import {
  chooseCutPoints,
  CUT_POINTS_KEY,
  keyOrders,
  sampleKeys,
  type Job,
} from '@howdah/mr-core/planning';
import { seededRandom } from '@howdah/simulator';
import { cutInput, readInput, replaying, type Cut, type Input } from './input.js';
import { Observations } from './observations.js';
import {
  inOrder,
  withDateAhead,
  lineOf,
  perturbedCodec,
  repeated,
  observedCodecs,
} from './instrumentation.js';
import { localAccess, type Stage, type Subject } from './subject.js';
import { PLAIN, type Variation } from './variation.js';

/** An hour, a minute, a second and a little: every field of a time of day changes. */
const RETRY_DELAY_MS = 3_661_007;
const RECORDS_PER_SORT_MB = 100;
const NO_LIMIT = { records: Infinity, sizeBytes: Infinity, splits: Infinity };
/** No task here waits for a time. */
const stoppedClock = { now: () => 0 } as Clock;

/** How much a run may emit, in its maps and in its output alike. */
export interface EmitLimit {
  readonly pairs: number;
  readonly outputBytes: number;
}

/** One run of a job or a chain, in memory, through the real data path. */
export class JobRun {
  /** Each pair of its output, as a line. One of a named output has the name in front. */
  lines: string[] = [];
  /** Its output, by file name. */
  files = new Map<string, ByteWriter>();
  /** Why it failed, if it did. */
  failure?: string;
  /** Whether it failed only because it emitted more than its limit. */
  isTooLarge = false;
  /** What it was asked to watch. */
  readonly observed = new Observations();

  private left!: { -readonly [Name in keyof EmitLimit]: number };

  constructor(
    private readonly subject: Subject,
    readonly variation: Variation,
    private readonly limit: EmitLimit,
  ) {}

  /** Runs it. A failure is part of the result. */
  async run(input: Input): Promise<this> {
    const { variation } = this;
    try {
      for (const stage of this.subject.stages) {
        if (stage.index > 0) input = await this.outputAsInput(stage);
        const isVaried = (variation.stage ?? stage.index) === stage.index;
        const own = isVaried ? variation : { ...PLAIN, perturbation: variation.perturbation };
        await withDateAhead(own.retries * RETRY_DELAY_MS, () => this.runStage(stage, input, own));
      }
    } catch (error) {
      this.failure = messageOf(error);
      this.lines = [];
    }
    return this;
  }

  private outputAsInput(stage: Stage): Promise<Input> {
    const { input } = stage.job.sources.get(undefined)!;
    const splits = [...this.files].map(([name, { length }]) => ({
      split: { file: { scheme: 'chain', path: `/${name}` }, offset: 0, sizeBytes: length },
      isSplittable: Boolean(input.splitOffsets) || input.isSplittable(`/${name}`, stage.conf),
      recordCount: 0,
    }));
    return readInput(splits, stage, NO_LIMIT, ({ file }) => {
      const bytes = this.files.get(file.path.slice(1))!.written();
      return async function* (offset) {
        yield bytes.subarray(offset);
      };
    });
  }

  private async runStage(stage: Stage, input: Input, variation: Variation): Promise<void> {
    [this.lines, this.files] = [[], new Map<string, ByteWriter>()];
    this.left = { ...this.limit };
    const cuts = cutInput(input, variation.pieces);
    const run = await this.plan(stage, cuts, variation);
    const { valueOrder, combines, retries } = variation;
    const random = seededRandom(typeof valueOrder === 'number' ? valueOrder : 0);
    let emitted = 0;
    const nextRank = (): number =>
      valueOrder === 'emitted' ? emitted++ : Math.floor(random.next() * 2 ** 31);

    let task = { isMap: true, number: 0 };
    const instrument = (job: Job): Job => {
      const { isMap, number } = task;
      const watched = this.observed.watch(job, variation.watch, number);
      const { key, value } = isMap
        ? observedCodecs(watched.mapOutputCodecs, () => this.countAgainstLimit('pairs', 1))
        : job.mapOutputCodecs;
      const perturbed = variation.perturbation
        ? perturbedCodec(value, variation.perturbation)
        : value;
      return {
        ...watched,
        combine: repeated(job, isMap ? combines[number % combines.length]! : 0),
        mapOutputCodecs: { key, value: inOrder(perturbed, valueOrder, nextRank) },
        output: this.inMemory(job.output, ''),
        namedOutput: (name) => this.inMemory(job.namedOutput(name), `${name}: `),
      };
    };
    const runner = new LocalRunner({
      ...run,
      loader: {
        load: async (...args) =>
          (await run.loader.load(...args)).map((job, index) =>
            index === stage.index ? instrument(job) : job,
          ),
      },
    });
    for (const type of ['map', 'reduce'] as const) {
      for (let number = 0; number < run.local[`${type}s`]; number++) {
        task = { isMap: type === 'map', number };
        await runner.runTask(type, number, retries);
      }
    }
    this.observed.endStage(keyOrders(stage.job, run.local), stage.job.mapOutputCodecs);
  }

  /** What the client would submit, but with the input already read. */
  private async plan(stage: Stage, cuts: readonly Cut[], variation: Variation): Promise<LocalRun> {
    const { subject } = this;
    const reduces = (stage.takesReducers ? variation.reducers : undefined) ?? stage.reducers;
    // Clearing the usual buffer would take far longer than a run on a few records does.
    const records = cuts.reduce((sum, cut) => sum + cut.records.length, 0);
    const sortMb = Math.min(
      readJobSettings(stage.conf).sortMb,
      Math.max(25, records) / RECORDS_PER_SORT_MB,
    );
    const local: LocalJob = {
      id: jobId(0, stage.index + 1),
      user: 'check',
      conf: overlay([jobSettings.sortMb], stage.conf, {
        [jobSettings.sortMb.keys[0]]: String(sortMb),
      }),
      bundle: subject.request.bundle,
      cache: [],
      output: { scheme: 'file', path: `${subject.request.folder}/output` },
      maps: cuts.length,
      reduces,
    };
    const recordsOf = new Map(cuts.map(({ split, records }) => [split, records]));
    const input = replaying((split) => recordsOf.get(split)!);
    const withInput = (job: Job): Job => ({
      ...job,
      sources: new Map([...job.sources].map(([name, { map }]) => [name, { map, input }])),
    });
    const run: LocalRun = {
      local,
      splits: [...recordsOf.keys()],
      loader: { load: async (_bundle, conf = {}) => (await subject.evaluate(conf)).map(withInput) },
      access: localAccess,
      clock: stoppedClock,
      spaceFor: subject.spaceFor,
    };
    if (stage.job.partition !== 'total-order' || reduces < 2) return run;
    const { order } = keyOrders(stage.job, local);
    const cutPoints = chooseCutPoints(await sampleKeys(run), order.key, reduces);
    return { ...run, local: { ...local, conf: { ...local.conf, [CUT_POINTS_KEY]: cutPoints } } };
  }

  /** A format whose files stay in memory, and whose pairs become lines as well. */
  private inMemory(format: OutputFormat, label: string): OutputFormat {
    return {
      open: async (output) => {
        const create = async (name: string): Promise<FileWriter> =>
          this.keepCopy(name, await output.create(name));
        const writer = await format.open({ ...output, create });
        return {
          collect: (key, value) => {
            writer.collect(key, value);
            const line = label + lineOf(output.codecs, key, value);
            this.countAgainstLimit('pairs', 1);
            this.countAgainstLimit('outputBytes', line.length + 1);
            this.lines.push(line);
          },
          get isFull() {
            return writer.isFull;
          },
          drain: () => writer.drain(),
          close: () => writer.close(),
        };
      },
    };
  }

  /** The task's own `file` stores nothing here, but it refuses what it would refuse in a real run. */
  private keepCopy(name: string, file: FileWriter): FileWriter {
    const copy = new ByteWriter();
    this.files.set(name, copy);
    return {
      async write(data) {
        await file.write(data);
        copy.writeBytes(data);
      },
      close: () => file.close(),
      abort: () => file.abort(),
    };
  }

  private countAgainstLimit(what: keyof EmitLimit, amount: number): void {
    if ((this.left[what] -= amount) >= 0) return;
    this.isTooLarge = true;
    const unit = what === 'pairs' ? 'pairs' : 'bytes';
    throw new RangeError(`It emits over ${this.limit[what].toLocaleString('en')} ${unit}.`);
  }
}
