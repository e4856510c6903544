import { availableParallelism } from 'node:os';
import { HowdahError } from '@howdah/contracts';
import { resolveAdapter } from '@howdah/loader';
import { temporaryFolder } from '@howdah/processes';
import { planOf, shrink, CampaignTotals, type CampaignReport, type Plan } from '@howdah/simulator';
import { SingleBar } from 'cli-progress';
import { printable } from '../printable.js';
import { openTrace, type TraceFile } from '../run/trace.js';
import { failureLines, pathLines, planLines, replayCommand, totalLine } from './report.js';
import { SimThread } from './thread.js';

const DEFAULT_RUNS = 100;

/** The options of `howdah sim`. */
export interface SimFlags {
  readonly seed?: number;
  readonly runs?: number;
  readonly faults?: readonly number[];
  readonly scheduler?: string;
  readonly threads?: number;
  /** In seconds. */
  readonly timeout: number;
  readonly trace?: string;
  readonly json?: boolean;
}

/** Runs `howdah sim`. */
export async function runSim(flags: SimFlags): Promise<void> {
  const { seed = 1, threads = availableParallelism() } = flags;
  const { runs = flags.seed === undefined && !flags.faults ? DEFAULT_RUNS : 1 } = flags;
  if (flags.faults && runs > 1) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      '--faults selects faults of a single seed. Leave out --runs.',
    );
  }
  const first = keepFaults(planOf(seed), flags.faults);
  const folder = flags.scheduler === undefined ? undefined : await temporaryFolder();
  const pool: SimThread[] = [];
  let trace: TraceFile | undefined;
  try {
    const scheduler = folder && (await resolveAdapter('scheduler', flags.scheduler!, folder.path));
    trace = flags.trace === undefined ? undefined : openTrace(flags.trace);
    while (pool.length < Math.min(threads, runs)) pool.push(new SimThread(scheduler, flags));
    await reportResults(await campaign(first, runs, pool), first, pool[0]!, flags, trace);
  } finally {
    await Promise.all(pool.map((thread) => thread.stop()));
    await folder?.remove();
    trace?.close();
  }
}

/** Runs each seed on whichever thread is free. The bar shows only on a terminal. */
async function campaign(
  first: Plan,
  runs: number,
  pool: readonly SimThread[],
): Promise<CampaignReport> {
  const totals = new CampaignTotals();
  const bar = new SingleBar({ format: ' {bar}  {value} of {total} seeds', clearOnComplete: true });
  let begun = 0;
  async function runSeedsOn(thread: SimThread): Promise<void> {
    while (begun < runs) {
      const plan = planAt(first.seed + begun++, first);
      totals.add((await thread.play(plan)).summary);
      bar.increment();
    }
  }
  if (runs > 1) bar.start(runs, 0);
  await Promise.all(pool.map(runSeedsOn)).finally(() => bar.stop());
  return totals.report();
}

/** Shrinks the first failure, writes the trace, and prints the report. */
async function reportResults(
  report: CampaignReport,
  first: Plan,
  thread: SimThread,
  flags: SimFlags,
  trace?: TraceFile,
): Promise<void> {
  const { seed } = first;
  const { runs, failures } = report;
  const [finding] = failures;
  const failure = finding && { plan: planAt(finding.seed, first), finding };
  const smallest =
    failure && (await shrink(failure, async (plan) => (await thread.play(plan)).summary));
  const shrunk = smallest && { ...smallest, replay: replayCommand(smallest.plan, flags.scheduler) };
  if (trace) {
    const { events } = await thread.play(shrunk?.plan ?? first, true);
    for (const event of events) trace.write(event);
  }

  if (flags.json) {
    const plan = runs === 1 ? first : undefined;
    process.stdout.write(`${JSON.stringify({ seed, ...report, plan, shrunk })}\n`);
  } else {
    const sections = [
      runs === 1 ? planLines(first, flags.scheduler) : [],
      pathLines(report),
      shrunk ? failureLines(report, shrunk, flags.scheduler) : [],
      [totalLine(report)],
    ];
    const text = sections.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
    process.stdout.write(`${printable(text.join('\n\n'))}\n`);
  }
  if (shrunk) throw new HowdahError('INTERNAL', `a checker failed. Replay it: ${shrunk.replay}`);
}

/** `--faults` may have removed faults from the first plan, so that one is not made again. */
function planAt(seed: number, first: Plan): Plan {
  return seed === first.seed ? first : planOf(seed);
}

function keepFaults(plan: Plan, wanted?: readonly number[]): Plan {
  if (!wanted) return plan;
  const unknown = wanted.find((number) => !plan.faults.some(({ id }) => id === number));
  if (unknown === undefined) {
    return { ...plan, faults: plan.faults.filter(({ id }) => wanted.includes(id)) };
  }
  const problem = `Seed ${plan.seed} has faults 1 to ${plan.faults.length}, and no fault ${unknown}.`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}
