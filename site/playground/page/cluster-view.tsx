import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Recording, Snapshot } from '../recording.js';
import { NODES, RACKS } from '../scenario.js';
import { ClientCard, JobTrackerCard, NameNodeCard, NodeCard, type FaultRequest } from './cards.js';
import type { Subject } from './data/inspector.js';
import { measureAnchors, Traffic, type Anchors } from './traffic.js';

const IDLE: Snapshot = {
  atMs: 0,
  phase: 'write',
  stage: 0,
  down: [],
  nodes: Object.fromEntries(
    NODES.map((host) => [host, { replicas: [], outputs: [], isDead: false }]),
  ) as unknown as Snapshot['nodes'],
  upload: { sent: 0, all: 0 },
  pipeline: [],
  blocks: [],
  jobs: [],
};

/** The cluster at one moment: a card for each host, and the messages in transit on top. */
export function ClusterView(props: {
  readonly recording?: Recording;
  readonly snapshot?: Snapshot;
  readonly timeMs: number;
  readonly onFault: (request: FaultRequest) => void;
  readonly onOpen: (subject: Subject) => void;
}): JSX.Element {
  const { recording, snapshot = IDLE, timeMs } = props;
  const root = useRef<HTMLElement>(null);
  const [anchors, setAnchors] = useState<Anchors>(new Map());
  useLayoutEffect(() => {
    const measure = (): void => setAnchors(measureAnchors(root.current!));
    measure();
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, [snapshot]);

  // The cards are drawn only when the snapshot changes, but a click must take the time of its own frame.
  const latest = useRef(props);
  latest.current = props;
  const cards = useMemo(() => {
    const shared = {
      snapshot,
      onFault: (request: FaultRequest) => latest.current.onFault(request),
      onOpen: (subject: Subject) => latest.current.onOpen(subject),
    };
    return (
      <>
        <div class="masters">
          <NameNodeCard {...shared} />
          <ClientCard {...shared} />
          <JobTrackerCard {...shared} />
        </div>
        <div class="racks">
          {Object.entries(RACKS).map(([rack, hosts]) => (
            <div key={rack} class="rack" role="group" aria-label={rack}>
              <span class="rack-name">{rack}</span>
              {hosts.map((host) => (
                <NodeCard key={host} host={host} {...shared} />
              ))}
            </div>
          ))}
        </div>
      </>
    );
  }, [snapshot]);

  return (
    <section class="cluster-view" aria-label="The cluster" ref={root}>
      {cards}
      <Traffic
        transfers={recording?.transfers ?? []}
        pipeline={snapshot.pipeline}
        {...{ timeMs, anchors }}
      />
      <ul class="legend" aria-label="Legend">
        <li>
          <i class="key-packet hue-block" /> packet
        </li>
        <li>
          <i class="key-ack" /> ack
        </li>
        <li>
          <i class="key-partition hue-0" />
          <i class="key-partition hue-1" />
          <i class="key-partition hue-2" /> partitions
        </li>
        <li>
          <i class="key-call" /> call or heartbeat
        </li>
        <li>Click a replica to corrupt it, or an underlined name to open it.</li>
      </ul>
    </section>
  );
}
