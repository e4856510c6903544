import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { usePage } from '../../ui/pager.js';
import { paint, type Color } from '../../ui/paint.js';
import { byPlace, groupBy } from '../model/events.js';
import { shorten, type Explanation } from '../model/explain.js';
import type { Incident } from '../model/incidents.js';
import {
  explainReplica,
  type Replica,
  type ReplicaState,
  type StoredFile,
} from '../model/replicas.js';
import { count, partOf } from '../model/format.js';
import { groupBars } from './bar-groups.js';
import { BlockLabels } from './block-labels.js';
import { Pickable, type LegendItem } from './drawing.js';
import { Figure } from './figure.js';
import { explainFlag } from './flags.js';
import { LaneChart, type Lane } from './lane-chart.js';
import { periodOf, useZoom, type Period, type TimeScale } from './time-scale.js';

const BLOCKS_PER_PAGE = 6;
const LANES_PER_PAGE = 30;
/** The height that the lanes share, so that a few of them still fill a slide. */
const PLOT_HEIGHT = 440;
const STATES: Record<ReplicaState, readonly [name: string, color: Color]> = {
  writing: ['being written', 'shuffle'],
  live: ['live', 'reduce'],
  away: ['on a dead node', 'idle'],
  bad: ['corrupt or stale', 'bad-fill'],
};
const LEGEND: LegendItem[] = Object.values(STATES);

/** Where each block of one file has been, by rack and host, and why there. */
export function FileReplicas(props: {
  readonly file: StoredFile;
  readonly incidents: readonly Incident[];
  /** When the trace ends. */
  readonly nowMs: number;
}): JSX.Element {
  const { file, incidents, nowMs } = props;
  const [picked, pick] = useState('');
  const labels = useContext(BlockLabels);
  const blocks = usePage(file.blocks, BLOCKS_PER_PAGE, 'blocks');
  const rows = blocks.shown
    .flatMap((replicas, index) =>
      [...groupBy(replicas, ({ host }) => host)].map(([host, replicas]) => {
        const label = labels.get(replicas[0]!.block) ?? `block ${blocks.skipped + index + 1}`;
        return { rack: replicas[0]!.rack, host, label, replicas };
      }),
    )
    .sort(byPlace);
  const { shown, skipped, pager } = usePage(rows, LANES_PER_PAGE, 'rows');
  const [scale, zoomButtons] = useZoom(periodOfChanges(blocks.shown.flat(), nowMs));

  const periodOfItem = ({ event, endMs = nowMs }: Replica): Period => ({
    fromMs: event.timeMs,
    toMs: endMs,
  });
  const groups = groupBars(
    shown.map(({ replicas }) => replicas),
    periodOfItem,
    scale,
  );
  const laneHeight = Math.max(24, Math.min(40, Math.round(PLOT_HEIGHT / shown.length)));
  const lanes = shown.map(({ rack, host, label }, index): Lane => {
    const draw = (y: number): JSX.Element[] =>
      groups[index]!.map((group) => (
        <ReplicaBar key={keyOf(group)} {...{ group, label, scale, nowMs, y, laneHeight }} />
      ));
    return { rack, host, label, draw };
  });
  // After a zoom, the replica that was picked may be out of view, or no longer first in its bar.
  const alone = blocks.shown.flat().map((replica) => [replica]);
  const group = [...groups.flat(), ...alone].find((some) => keyOf(some) === picked);
  const explanation = group ? explainGroup(group, labels) : explainFlag(picked, incidents);
  const tools = [zoomButtons(explanation?.timeMs), blocks.pager, pager];
  const title = `The replicas of ${file.path} (${count(file.blocks.length, 'block')})`;
  const hint = 'Click a replica to see why it is there.';
  const parts = [
    ...partOf('blocks', blocks.skipped, blocks.shown.length, file.blocks.length),
    ...partOf('rows', skipped, shown.length, rows.length),
  ];
  return (
    <Figure name="replicas" onPick={pick} {...{ hint, tools, picked, explanation }}>
      <LaneChart legend={LEGEND} {...{ title, parts, lanes, laneHeight, scale, incidents }} />
    </Figure>
  );
}

/** From the first change until a little after the last, since a file may then stay unchanged for hours. */
function periodOfChanges(replicas: readonly Replica[], nowMs: number): Period {
  const { fromMs, toMs } = periodOf(
    replicas.flatMap(({ states, endMs }) =>
      [...states.map(({ fromMs }) => fromMs), endMs ?? []].flat(),
    ),
  );
  return periodOf([fromMs, Math.min(nowMs, toMs + (toMs - fromMs) / 4)]);
}

function keyOf([first]: readonly Replica[]): string {
  return `${first!.block} ${first!.host} ${first!.event.timeMs}`;
}

function explainGroup(group: readonly Replica[], labels: ReadonlyMap<number, string>): Explanation {
  const first = group[0]!;
  return {
    ...explainReplica(first, labels.get(first.block)),
    facts: shorten(group.flatMap(({ history }) => history)),
  };
}

function ReplicaBar(props: {
  group: readonly Replica[];
  label: string;
  scale: TimeScale;
  nowMs: number;
  y: number;
  laneHeight: number;
}): JSX.Element {
  const { group, label, scale, nowMs } = props;
  const [y, height] = [props.y + 3, props.laneHeight - 6];
  const spans = group.flatMap(({ states, endMs = nowMs }) =>
    states
      .map(({ state, fromMs }, index) => ({
        state,
        fromMs,
        toMs: states[index + 1]?.fromMs ?? endMs,
      }))
      .filter(({ fromMs, toMs }) => scale.shows(fromMs, toMs)),
  );
  const outlineOf = ({ fromMs, toMs }: Period): string =>
    `M${scale.x(fromMs)} ${y}H${Math.max(scale.x(toMs), scale.x(fromMs) + 3)}v${height}H${scale.x(fromMs)}z`;
  const x = scale.x(group[0]!.event.timeMs);
  const box = { x, y, height, width: Math.max(3, scale.x(group.at(-1)!.endMs ?? nowMs) - x) };
  const byState = groupBy(spans, ({ state }) => state);
  return (
    <Pickable id={keyOf(group)} name={`${label} on ${group[0]!.host}`} box={box}>
      {/* The brief states go on top, so that they show however thin they are. */}
      {(['live', 'away', 'writing', 'bad'] as const).map((state) => {
        const d = byState.get(state)?.map(outlineOf).join('');
        return d && <path key={state} data-state={state} d={d} {...paint(STATES[state][1])} />;
      })}
    </Pickable>
  );
}
