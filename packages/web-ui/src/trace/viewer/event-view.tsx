import type { HowdahEvent } from '@howdah/contracts';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { usePage } from '../../ui/pager.js';
import { clockTime, count } from '../model/format.js';

const EVENTS_PER_PAGE = 100;

/** Every event as a row, a page at a time, with a search. */
export function EventView({ events }: { readonly events: readonly HowdahEvent[] }): JSX.Element {
  const [query, setQuery] = useState('');
  const texts = useMemo(() => events.map((event) => JSON.stringify(event).toLowerCase()), [events]);
  const matches = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/);
    return events.filter((_, index) => words.every((word) => texts[index]!.includes(word)));
  }, [events, texts, query]);
  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          size={40}
          aria-label="Search the events"
          placeholder="Search, such as: node2 failed"
          onInput={(e) => setQuery(e.currentTarget.value)}
        />
        <span role="status">{count(matches.length, 'event')}</span>
      </div>
      <EventTable key={query} events={matches} />
    </>
  );
}

function EventTable({ events }: { events: readonly HowdahEvent[] }): JSX.Element {
  const { shown, pager } = usePage(events, EVENTS_PER_PAGE, 'events');
  return (
    <>
      <div class="toolbar">{pager}</div>
      <table class="events">
        <thead>
          <tr>
            <th>UTC</th>
            <th>Source</th>
            <th>Event</th>
            <th>Details</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ timeMs, source, type, ...details }, index) => (
            <tr key={index}>
              <td>{clockTime(timeMs)}</td>
              <td>{source}</td>
              <td>{type}</td>
              <td>
                {Object.entries(details).map(([name, value]) => (
                  <span key={name}>
                    <span class="faint">{name}</span>{' '}
                    {typeof value === 'string' ? value : JSON.stringify(value)}{' '}
                  </span>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
