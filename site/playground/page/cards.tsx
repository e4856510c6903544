import { count } from '@howdah/web-ui/views';
import type { ComponentChildren, JSX } from 'preact';
import type { Replica, RunningTask, Scene } from '../film.js';
import type { DaemonHost, NodeHost } from '../scenario.js';
import type { Mischief } from './stage.js';
import { hueOf } from './words.js';

/** What every card is given. */
export interface CardProps {
  /** What to show. */
  readonly scene: Scene;
  /** Takes a click that is meant to break or mend something. */
  readonly onMischief: (mischief: Mischief) => void;
}

const REPLICATION = 3;
const MAX_PARTITIONS_SHOWN = 4;
const REPLICA_STATES: Record<Replica['state'], string> = {
  writing: 'being written',
  stored: 'sound',
  damaged: 'corrupt, and nobody knows yet',
  bad: 'known to be corrupt or stale',
};

/** The writer of the text. */
export function ClientCard({ scene: { upload } }: CardProps): JSX.Element {
  return (
    <div class="card client" role="group" aria-label="client">
      <header>
        <h2>Client</h2>
      </header>
      <div
        class="packets"
        role="img"
        aria-label={`${upload.sent} of ${upload.all} packets sent`}
        data-spot="client"
      >
        {Array.from({ length: Math.min(upload.all, 16) }, (_, index) => (
          <i key={index} class={index < upload.sent ? 'sent' : ''} />
        ))}
      </div>
      <p class="faint">text.txt, in packets</p>
    </div>
  );
}

/** How many replicas each block of the text has. */
export function NameNodeCard(props: CardProps): JSX.Element {
  const { blocks, nodes } = props.scene;
  const living = Object.values(nodes).filter(({ isDead }) => !isDead).length;
  return (
    <Card host="namenode" title="NameNode" {...props}>
      <ul class="ledger">
        {blocks.map(({ block, replicas }) => (
          <li key={block} class={replicas < REPLICATION ? 'warn' : ''}>
            <b>{block}</b> ×{replicas}
          </li>
        ))}
        {blocks.length === 0 && <li class="faint">No blocks yet</li>}
      </ul>
      <p class="faint">{count(living, 'live DataNode')}</p>
    </Card>
  );
}

/** How far each job is. */
export function JobTrackerCard(props: CardProps): JSX.Element {
  const { jobs } = props.scene;
  const rows = jobs.flatMap(({ isGuest, maps, reduces }) =>
    isGuest
      ? [{ name: 'guest', ...maps }]
      : [
          { name: 'maps', ...maps },
          { name: 'reduces', ...reduces },
        ],
  );
  return (
    <Card host="jobtracker" title="JobTracker" {...props}>
      {rows.map(
        ({ name, done, running, all }) =>
          all > 0 && (
            <div key={name} class={`progress ${name}`}>
              <span>{name}</span>
              <span class="bar">
                <i style={{ width: `${(100 * done) / all}%` }} />
                <i class="running" style={{ width: `${(100 * running) / all}%` }} />
              </span>
              <span>
                {done}/{all}
              </span>
            </div>
          ),
      )}
      {jobs.length === 0 && <p class="faint">No jobs yet</p>}
    </Card>
  );
}

/** A DataNode's replicas, and a TaskTracker's slots and map output. */
export function NodeCard(props: CardProps & { readonly host: NodeHost }): JSX.Element {
  const { host, scene, onMischief } = props;
  const { replicas, map, reduce, outputs, isDead } = scene.nodes[host];
  const reducers = scene.jobs.find(({ isGuest }) => !isGuest)?.reduces.all ?? 0;
  return (
    <Card title={host} status={isDead ? 'dead' : undefined} {...props}>
      <div class="replicas">
        {replicas.map(({ block, partition, state, share }) => (
          <button
            key={block}
            class={`replica ${state} ${hueOf(partition)}`}
            style={{ '--share': `${100 * share}%` }}
            data-spot={`${host} ${block}`}
            aria-label={
              state === 'stored'
                ? `Corrupt ${block} on ${host}`
                : `${block}: ${REPLICA_STATES[state]}`
            }
            aria-disabled={state !== 'stored'}
            title={`${block}: ${REPLICA_STATES[state]}`}
            onClick={() => state === 'stored' && onMischief({ action: 'corrupt', host, block })}
          >
            {block}
          </button>
        ))}
        {replicas.length === 0 && <span class="faint">No replicas</span>}
      </div>
      <div class="slots">
        <Slot host={host} type="map" task={map}>
          {outputs.length > 0 &&
            outputs.slice(-2).map((task) => (
              <span
                key={task}
                class="map-output"
                data-spot={`${host} ${task}out`}
                title={`The output of ${task}`}
              >
                {task}
                {Array.from(
                  { length: Math.min(reducers, MAX_PARTITIONS_SHOWN) },
                  (_, partition) => (
                    <i key={partition} class={hueOf(partition)} />
                  ),
                )}
              </span>
            ))}
        </Slot>
        <Slot host={host} type="reduce" task={reduce} />
      </div>
    </Card>
  );
}

function Slot(props: {
  host: NodeHost;
  type: 'map' | 'reduce';
  task?: RunningTask;
  children?: ComponentChildren;
}): JSX.Element {
  const { host, type, task, children } = props;
  const look = task && `busy ${task.isGuest ? 'hue-guest' : hueOf(task.partition)}`;
  return (
    <div class={`slot ${look ?? ''}`} data-spot={`${host} ${type}`}>
      {task ? (
        <>
          <b>{task.isGuest ? 'guest' : task.task}</b>{' '}
          <span>{task.isGuest ? task.task : task.doing}</span>
        </>
      ) : (
        children || `${type} slot`
      )}
    </div>
  );
}

function Card(
  props: CardProps & {
    host: DaemonHost;
    title: string;
    status?: string;
    children: ComponentChildren;
  },
): JSX.Element {
  const { host, title, scene, onMischief, children } = props;
  const isDown = scene.down.includes(host);
  const [verb, action] = isDown ? (['Restart', 'restart'] as const) : (['Kill', 'kill'] as const);
  return (
    <div class={`card ${host} ${isDown ? 'down' : ''}`} role="group" aria-label={host}>
      <header>
        <h2 data-spot={host}>{title}</h2>
        {isDown && <span class="status">{props.status ?? 'down'}</span>}
        <button
          class={action}
          aria-label={`${verb} ${host}`}
          onClick={() => onMischief({ action, host })}
        >
          {verb}
        </button>
      </header>
      <div class="contents">{children}</div>
    </div>
  );
}
