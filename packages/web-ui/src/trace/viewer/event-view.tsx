import type { HowdahEvent } from '@howdah/contracts';
import type { JSX } from 'preact';
import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import { usePage } from '../../ui/pager.js';
import { count } from '../model/format.js';
import { EventSearch } from '../model/search.js';
import { BlockLabels } from '../views/block-labels.js';
import { Clock } from '../views/clock.js';

const EVENTS_PER_PAGE = 100;

interface EventsProps {
  readonly events: readonly HowdahEvent[];
  /** The event at which the run went wrong. */
  readonly marked?: HowdahEvent;
}

/** Every event as a row, a page at a time, with a search. */
export function EventView({ events, marked }: EventsProps): JSX.Element {
  const [query, setQuery] = useState('');
  useEffect(
    () => void document.querySelector('tr[aria-current]')?.scrollIntoView({ block: 'center' }),
    [],
  );
  const { clockTime, zone, originMs } = useContext(Clock);
  const blockLabels = useContext(BlockLabels);
  const search = useMemo(
    () => new EventSearch(events, { originMs, blockLabels }),
    [events, originMs, blockLabels],
  );
  const { events: matches, fromMs } = useMemo(() => search.find(query), [search, query]);
  const since = fromMs === undefined ? '' : ` from ${clockTime(fromMs)} ${zone} on`;
  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          size={40}
          aria-label="Search the events"
          placeholder="Search, such as: r0_0 failed"
          onInput={(e) => setQuery(e.currentTarget.value)}
        />
        <span role="status">
          {count(matches.length, 'event')}
          {since}
        </span>
      </div>
      <EventTable key={query} events={matches} marked={marked} />
    </>
  );
}

function EventTable({ events, marked }: EventsProps): JSX.Element {
  const first = marked ? events.indexOf(marked) : 0;
  const { shown, pager } = usePage(events, EVENTS_PER_PAGE, 'events', first);
  return (
    <>
      <div class="toolbar">{pager}</div>
      <EventRows events={shown} marked={marked} />
    </>
  );
}

/** A table with a row for each of a few events. */
export function EventRows({ events, marked }: EventsProps): JSX.Element {
  const { clockTime, zone, originMs } = useContext(Clock);
  const blockLabels = useContext(BlockLabels);
  const textOf = (name: string, value: unknown): string =>
    (name === 'block' && blockLabels.get(value as number)) ||
    (typeof value === 'string' ? value : JSON.stringify(value));
  return (
    <table class="events">
      <thead>
        <tr>
          <th>{originMs === undefined ? zone : 'Time'}</th>
          <th>Source</th>
          <th>Event</th>
          <th>Details</th>
        </tr>
      </thead>
      <tbody>
        {events.map(({ timeMs, source, type, ...details }, index) => (
          <tr key={index} aria-current={events[index] === marked ? 'step' : undefined}>
            <td>{clockTime(timeMs)}</td>
            <td>{source}</td>
            <td>{type}</td>
            <td>
              {Object.entries(details).map(([name, value]) => (
                <span key={name}>
                  <span class="faint">{name}</span> {textOf(name, value)}{' '}
                </span>
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
