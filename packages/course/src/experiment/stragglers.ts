import type { StragglerResult } from '@howdah/simulator';
import { barChart, countChart } from '../plot/charts.js';
import { drawSlide } from '../plot/slide.js';
import type { ExperimentReport } from './report.js';
import { table } from './tables.js';

/** The two runs at each slowdown. */
const RUNS = [
  { name: 'No speculation', field: 'without' },
  { name: 'Speculation', field: 'speculating' },
] as const;

/** The table and the plot of the straggler experiment. */
export async function stragglerReport(result: StragglerResult): Promise<ExperimentReport> {
  const { rows, maps, slowNodes, cluster, seed } = result;
  const setting = `${maps} maps of about a minute on ${cluster.nodes} simulated nodes, of which ${slowNodes} are slow; seed ${seed}`;
  const times = table([
    ['Slowdown', 'No speculation (s)', 'Speculation (s)', 'Times as fast', 'Extra attempts'],
    ...rows.map(({ slowdown, without, speculating }) => [
      `${slowdown}x`,
      without.jobSeconds.toFixed(0),
      speculating.jobSeconds.toFixed(0),
      (without.jobSeconds / speculating.jobSeconds).toFixed(2),
      speculating.extraAttempts,
    ]),
  ]);
  const worst = rows.at(-1)!;
  const svg = await drawSlide({
    title: 'Stragglers, with and without speculative execution',
    subtitle: setting,
    charts: [
      barChart({
        title: 'Job time (s)',
        xTitle: 'How many times as long the slow nodes take',
        groups: rows.map(({ slowdown }) => `${slowdown}×`),
        series: RUNS.map(({ name, field }) => ({
          name,
          values: rows.map((row) => row[field].jobSeconds),
        })),
      }),
      countChart({
        title: `Maps done, with the slow nodes at ${worst.slowdown}×`,
        xTitle: 'Seconds since submission',
        series: RUNS.map(({ name, field }) => ({ name, values: worst[field].doneSeconds })),
      }),
    ],
  });
  return { result, text: `${setting}.\n\n${times}`, svg };
}
