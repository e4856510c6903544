import type { DataNodeReport } from '@howdah/hdfs-core';
import type { TrackerInfo } from '@howdah/mr-core';
import type { JSX } from 'preact';
import { byName, countOf, dateTime, size } from '../app/format.js';
import { useQuery } from '../app/live.js';
import { QueryView, Badge, Bar, Name, Title, type Tone } from '../app/widgets.js';

/** Each rack's nodes, with the DataNode and the TaskTracker that run on each. */
export function NodesPage(): JSX.Element {
  const [dataNodeQuery, trackerQuery] = [useQuery('dataNodes', {}), useQuery('trackers', {})];
  const daemons = [...(dataNodeQuery.answer ?? []), ...(trackerQuery.answer ?? [])];
  const namesOf = (names: string[]): string[] => [...new Set(names)].sort(byName);
  // Either master is enough to draw the racks.
  const result = {
    answer: dataNodeQuery.answer ?? trackerQuery.answer,
    failure: dataNodeQuery.failure ?? trackerQuery.failure,
  };

  const node = (host: string): JSX.Element => {
    const dataNodes = dataNodeQuery.answer?.filter((one) => one.host === host);
    const tracker = trackerQuery.answer?.find((one) => one.host === host);
    return (
      <article key={host} class="panel node" aria-label={host}>
        <h3>
          <Name>{host}</Name>
        </h3>
        {dataNodes?.map((one) => (
          <DataNode key={one.id} {...one} />
        ))}
        {dataNodes?.length === 0 && <Daemon name="DataNode" state="none" />}
        {tracker ? (
          <Tracker {...tracker} />
        ) : (
          trackerQuery.answer && <Daemon name="TaskTracker" state="none alive" tone="warn" />
        )}
      </article>
    );
  };
  const rack = (name: string): JSX.Element => (
    <section key={name} aria-label={name}>
      <h2>
        <Name>{name}</Name>
      </h2>
      <div class="cards small">
        {namesOf(daemons.filter((one) => one.rack === name).map(({ host }) => host)).map(node)}
      </div>
    </section>
  );
  return (
    <>
      <Title>Nodes</Title>
      <QueryView result={result}>
        {() =>
          daemons.length > 0 ? (
            namesOf(daemons.map((one) => one.rack)).map(rack)
          ) : (
            <p class="empty">No node has joined.</p>
          )
        }
      </QueryView>
    </>
  );
}

function Daemon(props: {
  readonly name: string;
  readonly state: string;
  readonly tone?: Tone;
}): JSX.Element {
  return (
    <p class="daemon">
      {props.name} <Badge tone={props.tone}>{props.state}</Badge>
    </p>
  );
}

function stateOf({ isAlive, absence, service }: DataNodeReport): { state: string; tone: Tone } {
  if (!isAlive) return { state: 'dead', tone: 'bad' };
  if (absence) return { state: 'disconnected', tone: 'warn' };
  return service === 'in-service'
    ? { state: 'live', tone: 'good' }
    : { state: service, tone: 'warn' };
}

function DataNode(node: DataNodeReport): JSX.Element {
  const { usedBytes, freeBytes, replicas, isAlive, absence, lastContactMs } = node;
  return (
    <>
      <Daemon name="DataNode" {...stateOf(node)} />
      {isAlive && (
        <Bar label="Space used" part={usedBytes} whole={usedBytes + freeBytes}>
          {size(usedBytes)} used
        </Bar>
      )}
      <p class="faint">
        {absence
          ? `Last contact ${dateTime(lastContactMs)}`
          : `${countOf(replicas, 'replica')}, ${size(freeBytes)} free`}
      </p>
    </>
  );
}

function Tracker({ slots, isBlacklisted }: TrackerInfo): JSX.Element {
  return (
    <>
      <Daemon
        name="TaskTracker"
        state={isBlacklisted ? 'blacklisted' : 'live'}
        tone={isBlacklisted ? 'warn' : 'good'}
      />
      {(['map', 'reduce'] as const).map((type) => {
        const { total, free } = slots[type];
        return (
          <Bar
            key={type}
            label={`Busy ${type} slots`}
            kind={type}
            part={total - free}
            whole={total}
          >
            {total - free} of {countOf(total, type)}
          </Bar>
        );
      })}
    </>
  );
}
