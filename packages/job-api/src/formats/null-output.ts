import type { OutputFormat } from './output-format.js';

/** Hadoop's `NullOutputFormat`: no part files, for a job that is run for its counters or effects. */
export const nullOutput: OutputFormat = {
  open: async () => ({ collect() {}, isFull: false, async drain() {}, async close() {} }),
};
