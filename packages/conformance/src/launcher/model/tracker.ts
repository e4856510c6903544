import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type LocalJob, type TaskLauncher } from '@howdah/contracts';
import { expectBytes, expectCode, expectEqual, expectThat, show } from '../../expect.js';
import { underClause } from '../../problems.js';
import { allMapsGivenUp, type Started } from '../attempts.js';
import { linesOf } from '../jobs.js';
import { expectKilled } from '../killing.js';
import {
  expectNoOutput,
  expectOutput,
  expectSameLastStatus,
  filesBelow,
  largeFilesBelow,
  partitionsOf,
} from '../observations.js';
import { expectRightOrFailed, letRemovalRun, startReader, type HeldReader } from '../readers.js';
import { runOnReference, type Launch, type LauncherSubject } from '../subject.js';
import { keyOf, modelJob } from './job.js';
import { JOBS, type RunStep, type Step } from './steps.js';

/** More that wait would each hold a process, and show nothing new. */
const MAX_WAITING = 4;
/** The numbers of a task's first attempts, of which some start with others. */
const FIRST_NUMBERS = [10, 1, 0, 11];

/** An attempt, and what the model knows of it. */
interface Known {
  readonly step: RunStep;
  readonly launch: Launch;
  readonly started: Started;
  /** The partitions that the launcher must serve, if any. */
  output?: Uint8Array[];
  /** Whether it ran to its end, so that its log must be there. */
  hasPrinted?: boolean;
  isReleased?: boolean;
}

/** Takes the steps on a launcher, and after each compares all that can be seen with what is right. */
export class ModelTracker {
  private launcher: TaskLauncher;
  private opening = 0;
  private jobs: LocalJob[] = [];
  private known: Known[] = [];
  private waiting: Known[] = [];
  private readonly readers: { of: Known; reader: HeldReader; right: Uint8Array }[] = [];

  constructor(
    private readonly subject: LauncherSubject,
    private readonly withCache: boolean,
  ) {
    this.launcher = subject.launcher;
    this.makeJobs();
  }

  /** Takes one step, and checks the result. */
  async take(step: Step): Promise<void> {
    const chosen = 'attempt' in step ? this.waiting[step.attempt % this.waiting.length] : undefined;
    if (step.do === 'run') await this.run(step);
    if (step.do === 'finish' && chosen) await this.finish(chosen);
    if (step.do === 'kill' && chosen) await sleep(step.afterMs).then(() => this.kill(chosen));
    if (step.do === 'read') await this.read(step.output, step.sizeBytes);
    if (step.do === 'release') await this.release(step.job);
    if (step.do === 'reopen') await this.reopen();
    await this.compare();
  }

  /** Lets the attempts that wait finish, and closes the launcher. */
  async end(): Promise<void> {
    for (const one of [...this.waiting]) await this.finish(one);
    await this.compare();
    await this.close();
  }

  private makeJobs(): void {
    this.jobs = JOBS.map((_, index) => modelJob(this.subject, index, this.opening, this.withCache));
  }

  private async run(step: RunStep): Promise<void> {
    const { subject } = this;
    const job = this.jobs[step.job]!;
    const earlier = this.known.filter((one) => one.step.job === step.job).length;
    // The last line is too long, so that a map reports an event just before its end.
    const input = linesOf(step.lines, this.known.length) + 'x'.repeat(70);
    const launch: Launch = {
      type: step.task === 'reduce 0' && job.reduces > 0 ? 'reduce' : 'map',
      partition: Number(step.task.at(-1)),
      number: FIRST_NUMBERS[earlier] ?? earlier + 8,
      input,
      // An event names the file, so the reference must read the same one.
      split: { file: subject.file(input) },
      answers: { mapCompletions: allMapsGivenUp(job) },
      on: this.launcher,
    };
    const key = keyOf(job, subject.task(job, launch).attempt);
    const waits = step.waits && this.waiting.length < MAX_WAITING;
    if (waits) subject.mark(`wait-${key}`);
    if (step.throws) subject.mark(`throw-${key}-${step.throws}`);
    const one = { step, launch, started: subject.start(job, launch) };
    this.known.push(one);
    this.waiting.push(one);
    if (!waits) await this.finish(one);
  }

  private async finish(one: Known): Promise<void> {
    const { started, step } = one;
    this.subject.mark(`go-${keyOf(this.jobs[step.job]!, started.attempt)}`);
    if (step.throws) await this.expectThrown(one);
    else await this.expectSuccess(one);
    one.hasPrinted = true;
    this.waiting = this.waiting.filter((other) => other !== one);
    // A TaskTracker does this after every attempt.
    started.kill();
  }

  private async expectThrown({ started, launch, step }: Known): Promise<void> {
    const { attempt, ended, calls } = started;
    const error = await underClause('LAUNCH-4', () =>
      expectCode(`run of ${attempt}`, () => ended, step.throws!),
    );
    const message = messageOf(error);
    await underClause('LAUNCH-3', () =>
      expectThat(
        message.includes(`The end of ${attempt}.`),
        `${attempt} failed with ${show(message)}.`,
      ),
    );
    const hasReported = launch.type === 'reduce' || calls.report.some(([one]) => 'offset' in one);
    await underClause('LAUNCH-10', () =>
      expectThat(hasReported, `The event about the line that ${attempt} skipped never came.`),
    );
  }

  private async expectSuccess(one: Known): Promise<void> {
    const { subject } = this;
    const { started, launch, step } = one;
    await started.ended;
    // It has an output folder of its own, and needs no cache.
    const job = modelJob(subject, step.job, this.opening, false);
    const right = await runOnReference(subject, job, launch);
    if (launch.type === 'map' && job.reduces > 0)
      one.output = await partitionsOf(subject.reference, job, right);
    expectEqual(`The part of ${started.attempt}`, started.committed(), right.committed());
    await underClause('LAUNCH-9', () => expectSameLastStatus(started, right));
    await underClause('LAUNCH-10', () =>
      expectEqual(`The events of ${started.attempt}`, started.calls.report, right.calls.report),
    );
    const hasAsked = ({ calls }: Started): boolean => calls.commitPending.length > 0;
    await underClause('LAUNCH-12', () =>
      expectEqual('Whether it asked for permission to commit', hasAsked(started), hasAsked(right)),
    );
  }

  private async kill(one: Known): Promise<void> {
    this.waiting = this.waiting.filter((other) => other !== one);
    await underClause('LAUNCH-14', () => expectKilled(one.started));
  }

  private async read(index: number, sizeBytes: number): Promise<void> {
    const kept = this.known.flatMap((of) =>
      (of.output ?? []).map((right, partition) => ({ of, right, partition })),
    );
    if (kept.length === 0) return;
    const { of, right, partition } = kept[index % kept.length]!;
    const reader = await startReader(this.launcher, of.started.attempt, partition, sizeBytes);
    this.readers.push({ of, reader, right });
  }

  private async finishReaders(): Promise<void> {
    for (const { of, reader, right } of this.readers.splice(0)) {
      const what = `a reader of ${of.started.attempt}`;
      if (of.isReleased) await expectRightOrFailed(what, reader.finish(), right);
      else expectBytes(`What ${what} got`, await reader.finish(), right);
    }
  }

  private async release(job: number): Promise<void> {
    const isOwn = ({ step }: Known): boolean => step.job === job;
    for (const one of this.waiting.filter(isOwn)) await this.kill(one);
    for (const one of this.known.filter(isOwn))
      Object.assign(one, { output: undefined, isReleased: true });
    await underClause('LAUNCH-23', async () => {
      const release = this.launcher.releaseJob(JOBS[job]!.id);
      await letRemovalRun(release);
      await this.finishReaders();
      await release;
    });
    if (!this.known.every(({ isReleased }) => isReleased)) return;
    await underClause('LAUNCH-23', () =>
      expectEqual(
        'With every job released, the large files',
        largeFilesBelow(this.subject.directory),
        [],
      ),
    );
  }

  private async close(): Promise<void> {
    for (const one of [...this.waiting]) await this.kill(one);
    await this.finishReaders();
    await underClause('LAUNCH-24', async () => {
      await this.launcher.close();
      expectEqual('After close, the files that are left', filesBelow(this.subject.directory), []);
    });
  }

  private async reopen(): Promise<void> {
    await this.close();
    this.launcher = this.subject.open(this.subject.directory);
    for (const { started } of this.known.splice(0))
      await expectNoOutput("an earlier launcher's attempt", this.launcher, started.attempt);
    this.opening++;
    this.makeJobs();
  }

  private async compare(): Promise<void> {
    for (const one of this.known) {
      const { attempt, lateCalls } = one.started;
      await underClause('LAUNCH-16', () =>
        expectEqual(`The late calls of ${attempt}`, lateCalls, []),
      );
      await this.compareOutput(one);
      if (one.hasPrinted) await underClause('LAUNCH-36', () => this.compareLog(one));
    }
  }

  private async compareOutput({
    started: { attempt },
    output,
    step,
    isReleased,
  }: Known): Promise<void> {
    const { launcher } = this;
    // What a map with no reduces gives is free, since nothing asks for it.
    if (JOBS[step.job]!.reduces === 0) return;
    if (output) return expectOutput(launcher, attempt, output);
    const id = isReleased ? 'LAUNCH-23' : 'LAUNCH-20';
    await underClause(id, () => expectNoOutput(attempt, launcher, attempt));
  }

  private async compareLog({ started: { attempt }, step }: Known): Promise<void> {
    if (!this.launcher.taskLog) return;
    const lines = (await this.launcher.taskLog(attempt))?.match(/\[log of .*?\]/g);
    const right = `[log of ${keyOf(this.jobs[step.job]!, attempt)}]`;
    expectEqual(`What the log of ${attempt} has of the job's`, [...(lines ?? [])], [right]);
  }
}
