import type { SchedulerFactory } from '@howdah/contracts';
import { Simulation } from '@howdah/simulator';
import { clusterStage, wordCountClause, type Stage } from '../cluster/stage.js';
import { expectWordCount } from '../cluster/word-count.js';

/** In virtual time. It is long enough for any delay that a scheduler may choose. */
const TIME_LIMIT_MS = 10 * 60_000;

/** The last stage for a scheduler. It runs on the virtual clock, so waiting costs nothing. */
export const schedulerStage: Stage<SchedulerFactory> = clusterStage(
  'Scheduler',
  wordCountClause(
    'CLUSTER-3',
    'on a cluster whose tasks the scheduler places',
    async ({ factory, trial }) => {
      const scheduler = await factory();
      const simulation = new Simulation(1);
      const { clock, random } = simulation.host('cluster').environment();
      const cleanUps: (() => unknown)[] = [];
      // The cluster can stop only while its clock is driven.
      const defer = (cleanUp: () => unknown): void => void cleanUps.unshift(cleanUp);
      await simulation.run(async () => {
        await expectWordCount({ clock, random, scheduler }, { ...trial, defer });
        for (const cleanUp of cleanUps) await cleanUp();
      }, TIME_LIMIT_MS);
    },
  ),
);
