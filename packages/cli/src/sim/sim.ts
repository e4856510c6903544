import { availableParallelism } from 'node:os';
import { POLICY_PORTS } from '@howdah/cluster';
import type { FailureReport, ReplayOptions } from '@howdah/conformance';
import { HowdahError } from '@howdah/contracts';
import { namesIn, resolveAdapters } from '@howdah/loader';
import { temporaryFolder } from '@howdah/processes';
import {
  describePlan,
  fitPlan,
  planOf,
  CampaignTotals,
  type CampaignReport,
  type Failure,
  type Plan,
} from '@howdah/simulator';
import { SingleBar } from 'cli-progress';
import { printable } from '../printable.js';
import { openTrace, type TraceFile } from '../run/trace.js';
import { DEFAULT_TIMEOUT_SECONDS, type SimFlags } from './flags.js';
import {
  adviceLines,
  foundLine,
  otherFailureLines,
  pathLines,
  totalLine,
  unusedLines,
} from './report.js';
import { SimThread } from './thread.js';

const DEFAULT_RUNS = 100;

/** The plan of a seed, as the options have changed it. */
type PlanAt = (seed: number) => Plan;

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
  const names = namesIn(flags, POLICY_PORTS);
  const folder = Object.keys(names).length > 0 ? await temporaryFolder() : undefined;
  const pool: SimThread[] = [];
  let trace: TraceFile | undefined;
  try {
    const specifiers = folder ? await resolveAdapters(names, folder.path) : {};
    while (pool.length < Math.min(threads, runs)) {
      pool.push(new SimThread(specifiers, replayOptions(flags), flags.timeout));
    }
    const capabilities = folder && (await pool[0]!.check());
    const planAt: PlanAt = (one) => keepFaults(fitPlan(planOf(one), capabilities), flags.faults);
    const first = planAt(seed);
    trace = flags.trace === undefined ? undefined : openTrace(flags.trace);
    const report = await campaign(planAt, seed, runs, pool);
    await reportResults(report, first, planAt, pool[0]!, flags, trace);
  } finally {
    await Promise.all(pool.map((thread) => thread.stop()));
    await folder?.remove();
    trace?.close();
  }
}

/**
 * Runs each seed on whichever thread is free, and names a failing seed on stderr as soon as it is
 * found. The bar shows only on a terminal.
 */
async function campaign(
  planAt: PlanAt,
  firstSeed: number,
  runs: number,
  pool: readonly SimThread[],
): Promise<CampaignReport> {
  const totals = new CampaignTotals();
  const bar = new SingleBar({ format: ' {bar}  {value} of {total} seeds', clearOnComplete: true });
  let begun = 0;
  let ended = 0;
  async function runSeedsOn(thread: SimThread): Promise<void> {
    while (begun < runs) {
      const plan = planAt(firstSeed + begun++);
      const { summary } = await thread.play(plan);
      totals.add(summary);
      bar.update(++ended);
      if (summary.finding && runs > 1) {
        bar.stop();
        process.stderr.write(`${printable(foundLine(plan.seed, summary.finding))}\n`);
        bar.start(runs, ended);
      }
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
  planAt: PlanAt,
  thread: SimThread,
  flags: SimFlags,
  trace?: TraceFile,
): Promise<void> {
  const { seed } = first;
  const { runs, failures } = report;
  const [finding] = failures;
  const names = namesIn(flags, POLICY_PORTS);
  const shrunk =
    finding && (await shrinkFailure({ plan: planAt(finding.seed), finding }, thread, flags));
  if (trace) {
    const { events } = shrunk ?? (await thread.play(first, true));
    for (const event of events) trace.write(event);
  }

  if (flags.json) {
    const plan = runs === 1 ? first : undefined;
    const brief = shrunk && { ...shrunk, events: undefined, text: undefined };
    process.stdout.write(`${JSON.stringify({ seed, ...report, plan, shrunk: brief })}\n`);
  } else {
    const sections = [
      runs === 1 ? [...describePlan(first, names.scheduler), ...unusedLines(first, names)] : [],
      pathLines(report),
      otherFailureLines(report),
      [totalLine(report)],
      shrunk ? [shrunk.text, ...adviceLines(names)] : [],
    ];
    const text = sections.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
    process.stdout.write(`${printable(text.join('\n\n'))}\n`);
  }
  if (shrunk) throw new HowdahError('INTERNAL', `a checker failed. Replay it: ${shrunk.replay}`);
}

async function shrinkFailure(
  failure: Failure,
  thread: SimThread,
  flags: SimFlags,
): Promise<FailureReport> {
  // The suites are loaded only now, for the sentences of their clauses.
  const { clausesOf, reportFailure } = await import('@howdah/conformance');
  return reportFailure({
    ...replayOptions(flags),
    failure,
    async run(plan, isTraced) {
      const { summary, events } = await thread.play(plan, isTraced);
      return { finding: summary.finding, events };
    },
    requirements: POLICY_PORTS.flatMap((port) => clausesOf(port)).map(({ clause }) => clause),
    folder: flags.failures,
  });
}

function replayOptions(flags: SimFlags): ReplayOptions {
  const timeout = flags.timeout === DEFAULT_TIMEOUT_SECONDS ? undefined : flags.timeout;
  return { names: namesIn(flags, POLICY_PORTS), timeout };
}

function keepFaults(plan: Plan, wanted?: readonly number[]): Plan {
  if (!wanted) return plan;
  const unknown = wanted.find((number) => !plan.faults.some(({ id }) => id === number));
  if (unknown === undefined) {
    return { ...plan, faults: plan.faults.filter(({ id }) => wanted.includes(id)) };
  }
  const problem = `Seed ${plan.seed} has ${describeIds(plan)}, and no fault ${unknown}.`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}

/** The numbers have gaps where a fault has been left out for the coordinator's sake. */
function describeIds({ faults }: Plan): string {
  const hasGaps = faults.at(-1)?.id !== faults.length;
  const ids = hasGaps ? faults.map(({ id }) => id).join(', ') : `1 to ${faults.length}`;
  return faults.length > 0 ? `faults ${ids}` : 'no faults';
}
