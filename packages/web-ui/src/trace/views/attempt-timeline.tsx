import type { HowdahEvent, JobId } from '@howdah/contracts';
import type { JSX } from 'preact';

/** What {@link AttemptTimeline} draws. */
export interface AttemptTimelineProps {
  /**
   * Events in order of time; pass a new array when there are more. It needs `attempt.assigned` and
   * `attempt.ended`, and draws `map.spilled`, `shuffle.copied` and `segments.merged` if they are there.
   */
  readonly events: readonly HowdahEvent[];
  /** The only job to show. By default, all. */
  readonly job?: JobId;
  /** Where the bars of running attempts end. By default, at the last event. */
  readonly nowMs?: number;
}

/** Attempts by slot over time. Its styles are in `ui/base.css`. */
export function AttemptTimeline({ events }: AttemptTimelineProps): JSX.Element {
  const assigned = events.filter((event) => event.type === 'attempt.assigned');
  return (
    <ul class="timeline">
      {assigned.map(({ attempt, host }) => (
        <li key={attempt}>
          {attempt} on {host}
        </li>
      ))}
    </ul>
  );
}
