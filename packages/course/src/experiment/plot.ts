/* Two charts side by side on a 16:9 slide, as SVG that needs no script and no font of its own. */
import xmlbuilder from 'xmlbuilder';

/** From Okabe and Ito's palette, which stays apart for colour-blind eyes. */
const COLOURS = ['#d55e00', '#0072b2', '#009e73'];
const [INK, FAINT, RULE] = ['#1c2330', '#566070', '#dde1e7'];
const SLIDE = { width: 1280, height: 720, margin: 48 };
/** Where a panel's marks go. Its origin is at their top left. */
const AREA = { width: 530, height: 400, lefts: [100, 715], top: 222 };

/** An SVG element: its name, its attributes, and any text. */
type Mark = readonly [name: string, attributes: Record<string, string | number>, text?: string];

/** One chart. */
export type Panel = readonly Mark[];

/** What every chart has. */
interface Chart {
  /** What its height shows. */
  readonly title: string;
  /** What its width shows. */
  readonly axis: string;
  /** The numbers of each entry of the legend. */
  readonly series: readonly (readonly number[])[];
}

/** Bars in groups: each series has a number for each group. */
export function barPanel(
  chart: Chart & { readonly groups: readonly string[]; readonly max?: number },
): Panel {
  const { groups, series, max = Math.max(...series.flat()) } = chart;
  const ticks = ticksUpTo(max);
  const groupWidth = AREA.width / groups.length;
  const width = (0.86 * groupWidth) / series.length;
  const bars = series.flatMap((values, i) =>
    values.flatMap((value, group): Mark[] => {
      const [x, y] = [(group + 0.07) * groupWidth + i * width, yOf(value, ticks)];
      return [
        ['rect', { x: x + 1, y, width: width - 2, height: AREA.height - y, fill: COLOURS[i]! }],
        label(value.toFixed(0), x + width / 2, y - 7, series.length > 2 ? 16 : 20),
      ];
    }),
  );
  const names = groups.map((name, i) => label(name, (i + 0.5) * groupWidth, AREA.height + 30, 22));
  return [...frame(chart, ticks), ...bars, ...names];
}

/** A count that rises by one at each time of a series. The last time is marked. */
export function countPanel(chart: Chart): Panel {
  const { series } = chart;
  const counts = ticksUpTo(Math.max(...series.map(({ length }) => length)));
  const times = ticksUpTo(Math.max(...series.flat()));
  const xOf = (time: number): number => (AREA.width * time) / times.at(-1)!;
  const lines = series.flatMap((own, i): Mark[] => {
    const steps = own.map(
      (time, done) => `H${xOf(time).toFixed(1)}V${yOf(done + 1, counts).toFixed(1)}`,
    );
    const [cx, cy, colour] = [xOf(own.at(-1)!), yOf(own.length, counts), COLOURS[i]!];
    return [
      [
        'path',
        {
          d: `M0 ${AREA.height}${steps.join('')}`,
          fill: 'none',
          stroke: colour,
          'stroke-width': 4,
        },
      ],
      ['circle', { cx, cy, r: 7, fill: colour }],
      label(`${own.at(-1)!.toFixed(0)} s`, cx, cy + 50, 20, { fill: colour, 'font-weight': 700 }),
    ];
  });
  const names = times.map((time) => label(String(time), xOf(time), AREA.height + 30, 22));
  return [...frame(chart, counts), ...lines, ...names];
}

/** The whole picture. */
export function slide(content: {
  readonly title: string;
  readonly subtitle: string;
  readonly legend: readonly string[];
  readonly panels: readonly [Panel, Panel];
}): string {
  const { title, subtitle, legend, panels } = content;
  const { width, height, margin } = SLIDE;
  const svg = xmlbuilder.create('svg', { headless: true }).attribute({
    xmlns: 'http://www.w3.org/2000/svg',
    // Tells a plot that may be replaced from somebody's drawing.
    class: 'howdah-plot',
    viewBox: `0 0 ${width} ${height}`,
    role: 'img',
    'font-family': 'Helvetica, Arial, sans-serif',
  });
  function draw(parent: typeof svg, marks: readonly Mark[]): void {
    for (const [name, attributes, text] of marks) {
      const short = Object.entries(attributes).map(([key, value]) => [
        key,
        typeof value === 'number' ? Number(value.toFixed(1)) : value,
      ]);
      parent.element(name, Object.fromEntries(short), text);
    }
  }
  const left = { 'text-anchor': 'start' };
  draw(svg, [
    ['title', {}, title],
    ['rect', { width, height, fill: '#fff' }],
    label(title, margin, 62, 36, { ...left, 'font-weight': 700 }),
    label(subtitle, margin, 97, 20, { ...left, fill: FAINT }),
    ...legend.flatMap((name, i): Mark[] => {
      // About as wide as the names before it are.
      const x = margin + 70 * i + 11 * legend.slice(0, i).join('').length;
      return [
        ['rect', { x, y: 120, width: 22, height: 22, fill: COLOURS[i]! }],
        label(name, x + 30, 139, 22, left),
      ];
    }),
  ]);
  for (const [i, panel] of panels.entries())
    draw(svg.element('g', { transform: `translate(${AREA.lefts[i]} ${AREA.top})` }), panel);
  return `${svg.end({ pretty: true })}\n`;
}

function frame({ title, axis }: Chart, ticks: readonly number[]): Mark[] {
  return [
    label(title, SLIDE.margin - AREA.lefts[0]!, -34, 24, {
      'text-anchor': 'start',
      'font-weight': 700,
    }),
    label(axis, AREA.width / 2, AREA.height + 66, 22, { fill: FAINT }),
    ...ticks.flatMap((tick): Mark[] => {
      const y = yOf(tick, ticks);
      return [
        ['line', { x2: AREA.width, y1: y, y2: y, stroke: tick === 0 ? FAINT : RULE }],
        label(String(tick), -12, y + 7, 20, { 'text-anchor': 'end', fill: FAINT }),
      ];
    }),
  ];
}

function label(text: string, x: number, y: number, size: number, more: Mark[1] = {}): Mark {
  return ['text', { x, y, 'font-size': size, 'text-anchor': 'middle', fill: INK, ...more }, text];
}

/** From 0, in at most six round steps. */
function ticksUpTo(max: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(max / 6));
  const step = unit * [1, 2, 5, 10].find((size) => 6 * size * unit >= max)!;
  return Array.from({ length: Math.ceil(max / step) + 1 }, (_, i) => i * step);
}

function yOf(value: number, ticks: readonly number[]): number {
  return AREA.height * (1 - value / ticks.at(-1)!);
}
