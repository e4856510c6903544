import type { HowdahEvent } from '@howdah/contracts';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Trace } from '../file/parse.js';
import { count, duration } from '../model/format.js';
import { SEQUENCE_KINDS } from '../sequences/sequence.js';
import { ReplicaView, TimelineView } from './chart-views.js';
import { EventView } from './event-view.js';
import { SequenceView } from './sequence-view.js';

const VIEWS = ['timeline', 'replicas', ...SEQUENCE_KINDS, 'events'] as const;

/** What {@link TraceViewer} shows. */
export interface TraceViewerProps extends Trace {
  /** The page's heading. */
  readonly title: string;
}

/** A whole page with every view of a trace. The address's fragment, such as `#write`, names one. */
export function TraceViewer({ title, events, warnings }: TraceViewerProps): JSX.Element {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setFragment(location.hash);
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const hasAttempts = events.some(({ type }) => type === 'attempt.assigned');
  const view = VIEWS.find((name) => `#${name}` === fragment) ?? VIEWS[hasAttempts ? 0 : 1];
  const lengthMs = Math.round((events.at(-1)?.timeMs ?? 0) - (events[0]?.timeMs ?? 0));
  return (
    <>
      <header class="masthead">
        <h1>{title}</h1>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? 'page' : undefined}>
              {name[0]!.toUpperCase() + name.slice(1)}
            </a>
          ))}
        </nav>
        <span class="faint">
          {count(events.length, 'event')} in {duration(lengthMs)}
        </span>
      </header>
      <main>
        {warnings.map((warning) => (
          <p key={warning} class="warn">
            {warning}
          </p>
        ))}
        <View key={view} view={view} events={events} />
      </main>
    </>
  );
}

function View({
  view,
  events,
}: {
  view: (typeof VIEWS)[number];
  events: readonly HowdahEvent[];
}): JSX.Element {
  if (view === 'timeline') return <TimelineView events={events} />;
  if (view === 'replicas') return <ReplicaView events={events} />;
  if (view === 'events') return <EventView events={events} />;
  return <SequenceView events={events} kind={view} />;
}
