import { groupBy } from '../model/events.js';
import { LEFT, RIGHT, type Period, type TimeScale } from './time-scale.js';

/** About how many bars a chart may have, however long its trace. At worst it has twice as many. */
const MAX_BARS = 800;

/**
 * Each lane's visible items, in groups that are each drawn as one bar. If there are few items, each
 * is its own group. Otherwise, narrow items that start close together are joined.
 */
export function groupBars<Item>(
  lanes: readonly (readonly Item[])[],
  periodOf: (item: Item) => Period,
  scale: TimeScale,
): Item[][][] {
  const visible = lanes.map((items) =>
    items.filter((item) => scale.shows(periodOf(item).fromMs, periodOf(item).toMs)),
  );
  const hasTooMany = visible.flat().length > MAX_BARS;
  const minWidth = hasTooMany ? ((RIGHT - LEFT) * lanes.length) / MAX_BARS : 0;
  return visible.map((items) => {
    const groups = groupBy(items, (item) => {
      const { fromMs, toMs } = periodOf(item);
      const x = scale.x(fromMs);
      return scale.x(toMs) - x < minWidth ? Math.floor(x / minWidth) : item;
    });
    return [...groups.values()];
  });
}
