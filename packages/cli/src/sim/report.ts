import { DAEMON_OF_PORT, POLICY_PORTS } from '@howdah/cluster';
import { quoted } from '@howdah/processes';
import type { CampaignReport, Finding, Plan } from '@howdah/simulator';
import type { SimParts } from './flags.js';

const MAX_FAILURES_SHOWN = 20;

/** Says so if a plan has no job, and therefore does not use some of the chosen parts. */
export function unusedLines({ jobs }: Plan, names: SimParts): string[] {
  const unused = POLICY_PORTS.filter(
    (port) => names[port] && DAEMON_OF_PORT[port] === 'JobTracker',
  );
  if (jobs.length > 0 || unused.length === 0) return [];
  return [`This seed has no job, so it does not use --${unused.join(' or --')}. Try another.`];
}

/** The table of recovery paths. For one run it leaves out those that were not reached. */
export function pathLines({ paths, runs }: CampaignReport): string[] {
  const shown = paths.filter(({ times }) => runs > 1 || times > 0);
  const width = Math.max(...shown.map(({ name }) => name.length));
  const row = (clause: string, name: string, ...counts: (number | string)[]): string =>
    clause.padEnd(9) + name.padEnd(width) + counts.map((n) => String(n).padStart(8)).join('');
  const rows = shown.map((path) => row(path.clause, path.name, path.runs, path.times));
  return rows.length > 0 ? [row('Clause', 'Recovery path', 'Runs', 'Times'), ...rows] : [];
}

/** A failure in one line, for the moment at which it is found. */
export function foundLine(seed: number, { checker, problem }: Finding): string {
  return `Seed ${seed} failed (${checker}): ${problem.split('\n')[0]}`;
}

/** The failures after the first, a line for each. */
export function otherFailureLines({ failures }: CampaignReport): string[] {
  const others = failures.slice(1);
  const notShown = others.length - MAX_FAILURES_SHOWN;
  return [
    ...(others.length > 0
      ? ['The first failure is shown last. These failed too; give one as --seed to shrink it.']
      : []),
    ...others
      .slice(0, MAX_FAILURES_SHOWN)
      .map(({ seed, checker, problem }) => `  ${seed} (${checker}): ${problem.split('\n')[0]}`),
    ...(notShown > 0 ? [`  and ${notShown} more`] : []),
  ];
}

/** How to test each of the chosen parts without a cluster. */
export function adviceLines(names: SimParts): string[] {
  return Object.entries(names)
    .filter(([, name]) => name !== 'default')
    .map(([port, name]) => `To test the ${port} alone: howdah conform ${port} ${quoted(name)}`);
}

/** The totals in one line. */
export function totalLine(report: CampaignReport): string {
  const { runs, faults, events, simulatedMs, paths, failures } = report;
  const reached = `${paths.filter(({ times }) => times > 0).length} of ${paths.length} recovery paths`;
  const result = failures.length > 0 ? `${failures.length} failed` : 'Clean';
  const time = counted(Math.round(simulatedMs / 1000), 'simulated second');
  return `${counted(runs, 'run')}: ${counted(faults, 'fault')} injected, ${events} events, ${time}, ${reached}. ${result}.`;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
