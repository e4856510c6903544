import { groupBy } from '../model/events.js';
import { LEFT, RIGHT, type Period, type TimeScale } from './time-scale.js';

/** About how many bars a chart may have, however long its trace. At worst it has twice as many. */
const MAX_BARS = 800;

/**
 * Each lane's items that are in view, in crowds that are each drawn as one bar. While the items are
 * few, each is a crowd of its own. Otherwise, narrow ones that start close together are joined.
 */
export function crowdsOf<Item>(
  lanes: readonly (readonly Item[])[],
  periodOf: (item: Item) => Period,
  scale: TimeScale,
): Item[][][] {
  const visible = lanes.map((items) =>
    items.filter((item) => scale.shows(periodOf(item).fromMs, periodOf(item).toMs)),
  );
  const isCrowded = visible.flat().length > MAX_BARS;
  const leastWidth = isCrowded ? ((RIGHT - LEFT) * lanes.length) / MAX_BARS : 0;
  return visible.map((items) => {
    const crowds = groupBy(items, (item) => {
      const { fromMs, toMs } = periodOf(item);
      const x = scale.x(fromMs);
      return scale.x(toMs) - x < leastWidth ? Math.floor(x / leastWidth) : item;
    });
    return [...crowds.values()];
  });
}
