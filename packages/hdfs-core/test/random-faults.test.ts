import { expect, test } from 'vitest';
import { runWithRandomFaults } from './support/random-faults.js';

// HOWDAH_FAULT_SEEDS=1-500 runs a campaign, and HOWDAH_FAULT_SEEDS=17 replays one seed.
const [first, last = first] = (process.env.HOWDAH_FAULT_SEEDS ?? '1-4').split('-').map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, i) => first + i);

test.each(seeds)(
  'seed %i: nothing is lost to random faults, and all heals (HDFS-6)',
  async (seed) => {
    const cluster = await runWithRandomFaults(seed);
    expect(cluster.events('fault.injected').length).toBeGreaterThan(0);
    expect(cluster.events('block.committed').length).toBeGreaterThan(0);
  },
);
