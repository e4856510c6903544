import type { HowdahEvent } from '@howdah/contracts';
import {
  EventView,
  parseTrace,
  ReplicaView,
  SequenceView,
  TimelineView,
} from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useErrorBoundary, useMemo, useState } from 'preact/hooks';
import type { Recording } from '../recording.js';

type Events = readonly HowdahEvent[];

const VIEWS = {
  Timeline: (events: Events) => <TimelineView events={events} />,
  Replicas: (events: Events) => <ReplicaView events={events} />,
  'Write protocol': (events: Events) => <SequenceView events={events} kind="write" />,
  'Shuffle protocol': (events: Events) => <SequenceView events={events} kind="shuffle" />,
  Events: (events: Events) => <EventView events={events} />,
};

type View = keyof typeof VIEWS;

/** The trace viewer's charts of the whole run. */
export function Charts({ recording }: { readonly recording: Recording }): JSX.Element {
  const [view, setView] = useState<View>('Timeline');
  // A job may have tampered with the trace, and that must not break the page.
  const [error] = useErrorBoundary() as [unknown, () => void];
  return (
    <section class="charts" aria-labelledby="charts">
      <div class="toolbar heading">
        <h2 id="charts">The whole run</h2>
        <nav class="tabs" aria-label="Charts">
          {(Object.keys(VIEWS) as View[]).map((name) => (
            <button key={name} aria-current={name === view} onClick={() => setView(name)}>
              {name}
            </button>
          ))}
        </nav>
      </div>
      {error ? (
        <p class="problem">The trace of this run cannot be drawn.</p>
      ) : (
        <Chart key={view} recording={recording} view={view} />
      )}
    </section>
  );
}

function Chart({ recording, view }: { recording: Recording; view: View }): JSX.Element {
  return VIEWS[view](
    useMemo(() => parseTrace([{ name: 'The trace', text: recording.trace }]).events, [recording]),
  );
}
