import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Film, Scene } from '../film.js';
import { NODES, RACKS, type DaemonHost } from '../scenario.js';
import { ClientCard, JobTrackerCard, NameNodeCard, NodeCard } from './cards.js';
import { measureSpots, Traffic, type Spots } from './traffic.js';

/** A fault that has no time yet. */
export interface Mischief {
  /** What to do. */
  readonly action: 'kill' | 'restart' | 'corrupt';
  /** Where. */
  readonly host: DaemonHost;
  /** The replica to corrupt. */
  readonly block?: string;
}

const IDLE: Scene = {
  atMs: 0,
  phase: 'write',
  down: [],
  nodes: Object.fromEntries(
    NODES.map((host) => [host, { replicas: [], outputs: [], isDead: false }]),
  ) as unknown as Scene['nodes'],
  upload: { sent: 0, all: 0 },
  pipeline: [],
  blocks: [],
  jobs: [],
};

/** The cluster at one moment: a card for each host, and over them whatever is on the network. */
export function Stage(props: {
  readonly film?: Film;
  readonly scene?: Scene;
  readonly timeMs: number;
  readonly onMischief: (mischief: Mischief) => void;
}): JSX.Element {
  const { film, scene = IDLE, timeMs } = props;
  const root = useRef<HTMLElement>(null);
  const [spots, setSpots] = useState<Spots>(new Map());
  useLayoutEffect(() => {
    const measure = (): void => setSpots(measureSpots(root.current!));
    measure();
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, [scene]);

  // The cards are drawn only when the scene changes, but a click must take the time of its own frame.
  const latest = useRef(props);
  latest.current = props;
  const cards = useMemo(() => {
    const shared = {
      scene,
      onMischief: (mischief: Mischief) => latest.current.onMischief(mischief),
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
  }, [scene]);

  return (
    <section class="stage" aria-label="The cluster" ref={root}>
      {cards}
      <Traffic flights={film?.flights ?? []} pipeline={scene.pipeline} {...{ timeMs, spots }} />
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
        <li>Click a replica to corrupt it.</li>
      </ul>
    </section>
  );
}
