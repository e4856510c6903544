import type { HowdahEvent } from '@howdah/contracts';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Chooser } from '../../ui/chooser.js';
import { findIncidents } from '../model/incidents.js';
import { findFiles, type StoredFile } from '../model/replicas.js';
import { count } from '../model/format.js';
import { AttemptTimeline } from '../views/attempt-timeline.js';
import { FileReplicas } from '../views/file-replicas.js';
import { RackReplicas } from '../views/rack-replicas.js';

/** The timeline of every job, or of one. */
export function TimelineView({ events }: { readonly events: readonly HowdahEvent[] }): JSX.Element {
  const jobs = useMemo(
    () =>
      events
        .filter((event) => event.type === 'job.submitted')
        .map(({ job, name }) => ({ id: job, label: `${job}: ${name}` })),
    [events],
  );
  const choices = useMemo(() => [{ id: '', label: 'All jobs' }, ...jobs], [jobs]);
  const [job, choose] = useState('');
  return (
    <>
      {jobs.length > 1 && (
        <div class="toolbar">
          <Chooser name="Which job" choices={choices} chosen={job} onChoose={choose} />
        </div>
      )}
      <AttemptTimeline key={job} events={events} job={job || undefined} />
    </>
  );
}

/** The replicas of every file by rack, or each replica of one file. */
export function ReplicaView({ events }: { readonly events: readonly HowdahEvent[] }): JSX.Element {
  const { files, incidents, choices } = useMemo(() => {
    const files = findFiles(events);
    const each = files.map((file) => ({
      id: file.path,
      label: `${file.path} (${summaryOf(file)})`,
    }));
    const choices = [{ id: '', label: 'All files' }, ...each];
    return { files, choices, incidents: findIncidents(events) };
  }, [events]);
  const [path, choose] = useState('');
  if (files.length === 0) return <p class="faint">No block was written or copied.</p>;
  const file = files.find((one) => one.path === path);
  const nowMs = events.at(-1)!.timeMs;
  return (
    <>
      <div class="toolbar">
        <Chooser name="Which file" choices={choices} chosen={path} onChoose={choose} />
      </div>
      {file ? (
        <FileReplicas key={path} {...{ file, incidents, nowMs }} />
      ) : (
        <RackReplicas {...{ files, incidents, nowMs }} />
      )}
    </>
  );
}

function summaryOf({ blocks }: StoredFile): string {
  const hasFailure = blocks
    .flat()
    .some(({ states }) => states.some(({ state }) => state === 'bad' || state === 'away'));
  return `${count(blocks.length, 'block')}${hasFailure ? ', with a failure' : ''}`;
}
