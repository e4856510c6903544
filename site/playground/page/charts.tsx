import type { HowdahEvent } from '@howdah/contracts';
import {
  BlockLabels,
  ChartClock,
  EventView,
  parseTrace,
  ReplicaView,
  SequenceView,
} from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useErrorBoundary, useMemo, useState } from 'preact/hooks';
import type { Recording } from '../recording.js';
import { Comparison } from './comparison.js';
import { seconds } from './format.js';
import type { Run } from './use-player.js';

type Events = readonly HowdahEvent[];

const VIEWS = {
  Replicas: (events: Events) => <ReplicaView events={events} />,
  'Write protocol': (events: Events) => (
    <SequenceView events={events} kind="write" about="text.txt" />
  ),
  'Shuffle protocol': (events: Events) => <SequenceView events={events} kind="shuffle" />,
  Events: (events: Events) => <EventView events={events} />,
};

type View = keyof typeof VIEWS;

const CLOCK = { clockTime: seconds, zone: 'of the run', originMs: 0 };
const TABS = ['Timeline', ...(Object.keys(VIEWS) as View[])] as const;

/** The timeline of the last two runs, and the trace viewer's charts of the newer. */
export function Charts(props: {
  readonly runs: readonly Run[];
  /** False if the scenario has been edited since the newer run. */
  readonly isCurrent: boolean;
}): JSX.Element {
  const { runs, isCurrent } = props;
  const [view, setView] = useState<(typeof TABS)[number]>('Timeline');
  return (
    <section class="charts" aria-labelledby="charts">
      <div class="toolbar heading">
        <h2 id="charts">{isCurrent ? 'The whole run' : 'The whole run, before your change'}</h2>
        <nav class="tabs" aria-label="Charts">
          {TABS.map((name) => (
            <button key={name} aria-current={name === view} onClick={() => setView(name)}>
              {name}
            </button>
          ))}
        </nav>
      </div>
      {view === 'Timeline' ? (
        <Comparison runs={runs} />
      ) : (
        <Chart key={runs[0]} recording={runs[0]!.recording} view={view} />
      )}
    </section>
  );
}

function Chart({ recording, view }: { recording: Recording; view: View }): JSX.Element {
  // A job may have tampered with the trace, and that must not break the page.
  const [error] = useErrorBoundary() as [unknown, () => void];
  const labels = useMemo(
    () => new Map(recording.blockIds.map(({ id, block }) => [id, block])),
    [recording],
  );
  if (error) return <p class="problem">The trace of this run cannot be drawn.</p>;
  return (
    <BlockLabels.Provider value={labels}>
      <ChartClock.Provider value={CLOCK}>
        <TraceView key={view} {...{ recording, view }} />
      </ChartClock.Provider>
    </BlockLabels.Provider>
  );
}

function TraceView({ recording, view }: { recording: Recording; view: View }): JSX.Element {
  return VIEWS[view](
    useMemo(() => parseTrace([{ name: 'The trace', text: recording.trace }]).events, [recording]),
  );
}
