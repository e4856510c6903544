import { required, type Configuration } from '@howdah/contracts';
import type { RawComparator } from '@howdah/io';
import type { Partitioner } from './records.js';

/** The configuration key in which the client stores the cut points: serialised keys, in hex, one for each cut. */
export const CUT_POINTS_KEY = 'howdah.total.order.cut.points';

/** The keys that divide a sample into `reducers` equal shares, as the value of {@link CUT_POINTS_KEY}. */
export function chooseCutPoints(
  sample: readonly Uint8Array[],
  order: RawComparator,
  reducers: number,
): string {
  const sorted = sample.toSorted((a, b) => order.compare(a, 0, a.length, b, 0, b.length));
  const cutCount = sorted.length === 0 ? 0 : reducers - 1;
  const cuts = Array.from({ length: cutCount }, (_, cut) =>
    required(sorted[Math.floor(((cut + 1) * sorted.length) / reducers)], 'a sampled key'),
  );
  return JSON.stringify(
    cuts.map((key) => Array.from(key, (byte) => byte.toString(16).padStart(2, '0')).join('')),
  );
}

/**
 * Hadoop's `TotalOrderPartitioner`. Each reducer gets the keys between two cut points, so the part
 * files, taken in order, are sorted as a whole.
 */
export function totalOrderPartitioner(conf: Configuration, order: RawComparator): Partitioner {
  const cuts = (JSON.parse(conf[CUT_POINTS_KEY] ?? '[]') as string[]).map((hex) =>
    Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)),
  );
  return (bytes, start, end) => {
    let low = 0;
    for (let high = cuts.length; low < high;) {
      const middle = (low + high) >> 1;
      // eslint-disable-next-line @typescript-eslint/no-non-null-assertion -- In range, and run for each record.
      const cut = cuts[middle]!;
      if (order.compare(bytes, start, end, cut, 0, cut.length) < 0) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}
