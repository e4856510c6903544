import { defineJob, type TaskContext } from 'howdah';

/** The times of a visit's first and last click, in seconds, and how many clicks it has. */
type Visit = readonly [start: number, end: number, clicks: number];

const CLICK = /^([^\t]+)\t(\d+)\t[^\t]*$/;

/** More clicks can join two visits but never split one, so it is safe to join any of them early. */
function* join(
  visitor: string,
  pieces: Iterable<Visit>,
  { conf }: TaskContext,
): Iterable<[string, Visit]> {
  const gapSeconds = Number(conf['visits.gap.seconds'] ?? 1800);
  let open: Visit | undefined;
  for (const piece of [...pieces].sort(([a], [b]) => a - b)) {
    const [start, end, clicks] = piece;
    if (open && start - open[1] <= gapSeconds) {
      open = [open[0], Math.max(open[1], end), open[2] + clicks];
    } else {
      if (open) yield [visitor, open];
      open = piece;
    }
  }
  if (open) yield [visitor, open];
}

export default defineJob({
  *map(_offset, line, context): Iterable<[string, Visit]> {
    const [, visitor, time] = CLICK.exec(line) ?? [];
    if (visitor) yield [visitor, [Number(time), Number(time), 1]];
    else context.counter('Visits', 'BAD_LINES').increment(1);
  },
  combine: join,
  reduce: join,
});
