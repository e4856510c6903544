import type { JSX } from 'preact';
import type { Flight, Spot } from '../film.js';
import { hueOf } from './words.js';

interface Point {
  readonly x: number;
  readonly y: number;
}

/** A quadratic curve: its start, its control point and its end. */
type Curve = readonly [Point, Point, Point];

/** Where on the stage each thing is that has a `data-spot`. */
export type Spots = ReadonlyMap<string, Point>;

/** How long the path of a flight lingers, in virtual time. */
const AFTERGLOW_MS = 300;
const MAX_FLIGHTS_SHOWN = 200;
/** How far a path bows out, as a share of its length, and at least. */
const BOW = { share: 0.14, leastPx: 34 };
const prefersStillness = matchMedia('(prefers-reduced-motion: reduce)');

/** Finds the {@link Spots} of a stage. */
export function measureSpots(stage: HTMLElement): Spots {
  const corner = stage.getBoundingClientRect();
  const parts = Array.from(stage.querySelectorAll<HTMLElement>('[data-spot]'));
  return new Map(
    parts.map((part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      return [part.dataset.spot!, { x: x - corner.x + width / 2, y: y - corner.y + height / 2 }];
    }),
  );
}

/** The write pipeline, and every message that is on its way. */
export function Traffic(props: {
  readonly flights: readonly Flight[];
  readonly pipeline: readonly Spot[];
  readonly timeMs: number;
  readonly spots: Spots;
}): JSX.Element {
  const { flights, pipeline, timeMs, spots } = props;
  const place = ({ host, part }: Spot): Point =>
    spots.get(`${host} ${part}`) ?? spots.get(host) ?? { x: 0, y: 0 };
  const shown = flights
    .filter(
      ({ kind, sentMs, arrivedMs }) =>
        sentMs < timeMs && timeMs < arrivedMs + (kind === 'partition' ? AFTERGLOW_MS : 0),
    )
    .slice(-MAX_FLIGHTS_SHOWN)
    .map((flight) => {
      const [from, to] = [place(flight.from), place(flight.to)];
      // An ack goes back along its packet's path.
      const curve = flight.kind === 'ack' ? reversed(curveOf(to, from)) : curveOf(from, to);
      return {
        flight,
        curve,
        share: (timeMs - flight.sentMs) / (flight.arrivedMs - flight.sentMs),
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
          ({ flight: { kind, partition, arrivedMs }, curve }) =>
            kind !== 'call' &&
            kind !== 'ack' && (
              <path
                class={`wire ${hueOf(partition)}`}
                d={pathOf(curve)}
                opacity={Math.min(1, 1 - (timeMs - arrivedMs) / AFTERGLOW_MS)}
              />
            ),
        )}
      </svg>
      <svg class="traffic tokens" aria-hidden="true">
        {shown.map(
          ({ flight, curve, share }) =>
            share < 1 && <Token flight={flight} curve={curve} share={share} />,
        )}
      </svg>
    </>
  );
}

function Token({
  flight,
  curve,
  share,
}: {
  flight: Flight;
  curve: Curve;
  share: number;
}): JSX.Element | null {
  const { kind, label, partition } = flight;
  // With reduced motion, data stands halfway along its path, and the many small calls are left out.
  if (prefersStillness.matches && kind === 'call') return null;
  const { x, y } = pointAt(curve, prefersStillness.matches ? 0.5 : share);
  return (
    <g class={`token ${kind} ${hueOf(partition)}`} transform={`translate(${x} ${y})`}>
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
  const bow = Math.max(BOW.share, BOW.leastPx / (Math.hypot(dx, dy) || 1));
  return [from, { x: from.x + dx / 2 + dy * bow, y: from.y + dy / 2 - dx * bow }, to];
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
