import type { StragglerResult } from '@howdah/simulator';
import { barPanel, countPanel, slide } from './plot.js';
import { table, type Shown } from './shown.js';

/** The table and the plot of the straggler experiment. */
export function showStragglers(result: StragglerResult): Shown {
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
  const sides = ['without', 'speculating'] as const;
  const worst = rows.at(-1)!;
  const svg = slide({
    title: 'Stragglers, with and without speculative execution',
    subtitle: setting,
    legend: ['No speculation', 'Speculation'],
    panels: [
      barPanel({
        title: 'Job time (s)',
        axis: 'How many times as long the slow nodes take',
        groups: rows.map(({ slowdown }) => `${slowdown}×`),
        series: sides.map((side) => rows.map((row) => row[side].jobSeconds)),
      }),
      countPanel({
        title: `Maps done, with the slow nodes at ${worst.slowdown}×`,
        axis: 'Seconds since submission',
        series: sides.map((side) => worst[side].doneSeconds),
      }),
    ],
  });
  return { result, text: `${setting}.\n\n${times}`, svg };
}
