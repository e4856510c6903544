import { defineJob, rangeInput, type AnyJob } from '@howdah/job-api';
import { countIn, mapsIn, type Conf } from '../conf.js';

/** Point `index` of a Halton sequence. It looks random, but a retry gets the very same points. */
function halton(index: number, base: number): number {
  let point = 0;
  for (
    let rest = index, scale = 1 / base;
    rest > 0;
    rest = Math.floor(rest / base), scale /= base
  ) {
    point += (rest % base) * scale;
  }
  return point;
}

/** Estimates pi from the share of points in a square that fall inside its circle. */
export default function pi(conf: Conf): AnyJob {
  const samples = countIn(conf, ['pi.samples'], 1_000_000);
  if (samples === 0) throw new Error('pi.samples must be at least 1.');
  // Each map adds up by itself, and emits one pair at its end.
  let inside = 0;
  return defineJob({
    input: rangeInput(samples, mapsIn(conf)),
    map(index) {
      if ((halton(index + 1, 2) - 0.5) ** 2 + (halton(index + 1, 3) - 0.5) ** 2 <= 0.25) inside++;
      return [];
    },
    cleanupMap: () => [['pi', inside]],
    reduce: (name, counts) => [[name, (4 * [...counts].reduce((a, b) => a + b)) / samples]],
  });
}
