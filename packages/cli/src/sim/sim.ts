import { availableParallelism } from 'node:os';
import { HowdahError } from '@howdah/contracts';
import { loadAdapter, resolveAdapter, temporaryFolder } from '@howdah/runtime-node';
import { planOf, play, shrink, summarise, Tally, type Plan } from '@howdah/simulator';
import { SingleBar } from 'cli-progress';
import { printable } from '../printable.js';
import { openTrace, type TraceFile } from '../run/trace.js';
import type { SimFlags } from './command.js';
import { failureLines, pathLines, planLines, replayCommand, totalLine } from './report.js';
import { runOnThreads, type Batch } from './threads.js';

const DEFAULT_RUNS = 100;

/** Carries out `howdah sim`. */
export async function runSim(flags: SimFlags): Promise<void> {
  const { seed = 1, threads = availableParallelism() } = flags;
  const { runs = flags.seed === undefined && !flags.faults ? DEFAULT_RUNS : 1 } = flags;
  if (flags.faults && runs > 1) {
    throw new HowdahError('INVALID_ARGUMENT', "--faults picks among one seed's. Leave out --runs.");
  }
  const first = keepFaults(planOf(seed), flags.faults);
  const folder = flags.scheduler === undefined ? undefined : await temporaryFolder();
  let trace: TraceFile | undefined;
  try {
    const scheduler = folder && (await resolveAdapter('scheduler', flags.scheduler!, folder.path));
    trace = flags.trace === undefined ? undefined : openTrace(flags.trace);
    await campaign({ seed, runs, threads, scheduler }, first, flags, trace);
  } finally {
    await folder?.remove();
    trace?.close();
  }
}

async function campaign(
  batch: Batch,
  first: Plan,
  flags: SimFlags,
  trace?: TraceFile,
): Promise<void> {
  const { seed, runs } = batch;
  const scheduler = batch.scheduler ? await loadAdapter('scheduler', batch.scheduler) : undefined;
  const tally = new Tally();
  if (runs === 1) tally.add(summarise(seed, await play(first, { scheduler })));
  else await withProgress(batch, tally);
  const report = tally.report();

  const [failure] = report.failures;
  const failing = failure && (failure.seed === seed ? first : planOf(failure.seed));
  const smallest = failing && (await shrink({ plan: failing, finding: failure }, { scheduler }));
  const shrunk = smallest && { ...smallest, replay: replayCommand(smallest.plan, flags.scheduler) };
  if (trace) await play(shrunk?.plan ?? first, { scheduler, onEvent: trace.write });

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

/** The bar shows only on a terminal. */
async function withProgress(batch: Batch, tally: Tally): Promise<void> {
  const bar = new SingleBar({ format: ' {bar}  {value} of {total} seeds', clearOnComplete: true });
  bar.start(batch.runs, 0);
  await runOnThreads(batch, (run) => {
    tally.add(run);
    bar.increment();
  }).finally(() => bar.stop());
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
