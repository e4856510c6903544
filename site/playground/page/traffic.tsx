import type { JSX } from 'preact';
import type { Transfer, Anchor } from '../recording.js';
import { colorClassOf } from './format.js';

interface Point {
  readonly x: number;
  readonly y: number;
}

/** A quadratic curve: its start, its control point and its end. */
type Curve = readonly [Point, Point, Point];

/** The position of each element that has a `data-anchor`, in the cluster view. */
export type Anchors = ReadonlyMap<string, Point>;

/** How long the path of a transfer stays visible after it arrives, in virtual time. */
const FADE_MS = 300;
const MAX_TRANSFERS_SHOWN = 200;
/** How far a path bends: a fraction of its length, with a minimum. */
const BEND = { share: 0.14, leastPx: 34 };
const prefersReducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Finds the {@link Anchors} of the cluster view. */
export function measureAnchors(view: HTMLElement): Anchors {
  const corner = view.getBoundingClientRect();
  const parts = Array.from(view.querySelectorAll<HTMLElement>('[data-anchor]'));
  return new Map(
    parts.map((part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      return [part.dataset.anchor!, { x: x - corner.x + width / 2, y: y - corner.y + height / 2 }];
    }),
  );
}

/** The write pipeline, and every message that is on its way. */
export function Traffic(props: {
  readonly transfers: readonly Transfer[];
  readonly pipeline: readonly Anchor[];
  readonly timeMs: number;
  readonly anchors: Anchors;
}): JSX.Element {
  const { transfers, pipeline, timeMs, anchors } = props;
  const place = ({ host, part }: Anchor): Point =>
    anchors.get(`${host} ${part}`) ?? anchors.get(host) ?? { x: 0, y: 0 };
  const shown = transfers
    .filter(
      ({ kind, sentMs, arrivedMs }) =>
        sentMs < timeMs && timeMs < arrivedMs + (kind === 'partition' ? FADE_MS : 0),
    )
    .slice(-MAX_TRANSFERS_SHOWN)
    .map((transfer) => {
      const [from, to] = [place(transfer.from), place(transfer.to)];
      // An ack goes back along its packet's path.
      const curve = transfer.kind === 'ack' ? reversed(curveOf(to, from)) : curveOf(from, to);
      return {
        transfer,
        curve,
        share: (timeMs - transfer.sentMs) / (transfer.arrivedMs - transfer.sentMs),
      };
    });
  // Two layers, so that paths pass behind the labels on the cards and messages in front.
  return (
    <>
      <svg class="traffic" aria-hidden="true">
        {pipeline.slice(1).map((to, index) => (
          <path
            key={index}
            class="wire hue-block"
            d={pathOf(curveOf(place(pipeline[index]!), place(to)))}
          />
        ))}
        {shown.map(
          ({ transfer: { kind, partition, arrivedMs }, curve }) =>
            kind !== 'call' &&
            kind !== 'ack' && (
              <path
                class={`wire ${colorClassOf(partition)}`}
                d={pathOf(curve)}
                opacity={Math.min(1, 1 - (timeMs - arrivedMs) / FADE_MS)}
              />
            ),
        )}
      </svg>
      <svg class="traffic tokens" aria-hidden="true">
        {shown.map(
          ({ transfer, curve, share }) =>
            share < 1 && <Token transfer={transfer} curve={curve} share={share} />,
        )}
      </svg>
    </>
  );
}

function Token({
  transfer,
  curve,
  share,
}: {
  transfer: Transfer;
  curve: Curve;
  share: number;
}): JSX.Element | null {
  const { kind, label, partition } = transfer;
  // With reduced motion, data stays halfway along its path, and the many small calls are left out.
  if (prefersReducedMotion.matches && kind === 'call') return null;
  const { x, y } = pointAt(curve, prefersReducedMotion.matches ? 0.5 : share);
  return (
    <g class={`token ${kind} ${colorClassOf(partition)}`} transform={`translate(${x} ${y})`}>
      {kind === 'call' || kind === 'ack' ? (
        <circle r={kind === 'ack' ? 5 : 2.5} />
      ) : (
        <>
          <rect x={-16} y={-11} width={32} height={22} rx={kind === 'partition' ? 11 : 4} />
          <text y={4}>{label}</text>
        </>
      )}
    </g>
  );
}

function curveOf(from: Point, to: Point): Curve {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const bend = Math.max(BEND.share, BEND.leastPx / (Math.hypot(dx, dy) || 1));
  return [from, { x: from.x + dx / 2 + dy * bend, y: from.y + dy / 2 - dx * bend }, to];
}

function reversed([from, control, to]: Curve): Curve {
  return [to, control, from];
}

function pathOf([from, control, to]: Curve): string {
  return `M${from.x} ${from.y}Q${control.x} ${control.y} ${to.x} ${to.y}`;
}

function pointAt([from, control, to]: Curve, share: number): Point {
  const along = (axis: keyof Point): number =>
    (1 - share) ** 2 * from[axis] + 2 * share * (1 - share) * control[axis] + share ** 2 * to[axis];
  return { x: along('x'), y: along('y') };
}
