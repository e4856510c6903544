/** The light theme of `base.css`. */
export const LIGHT = {
  paper: '#ffffff',
  panel: '#f4f6f8',
  line: '#d3d9e0',
  ink: '#1b2430',
  faint: '#566272',
  accent: '#0b62b8',
  map: '#8fc1ee',
  reduce: '#7fd0b5',
  shuffle: '#f6d58a',
  good: '#0a7550',
  bad: '#c22f1e',
  'bad-fill': '#f5b0a6',
  idle: '#ccd2da',
  special: '#7b3fb8',
} as const;

/** One of the theme's colours. */
export type Color = keyof typeof LIGHT;

/**
 * The colours of an SVG shape. The attributes let a chart stand alone, in a file or on a slide; in a
 * page, `chart.css` overrides them through the classes, and so the chart follows the theme.
 */
export function paint(
  fill?: Color,
  stroke?: Color,
): { fill: string; stroke?: string; class: string } {
  return {
    fill: fill ? LIGHT[fill] : 'none',
    stroke: stroke && LIGHT[stroke],
    class: [fill && `fill-${fill}`, stroke && `stroke-${stroke}`].filter(Boolean).join(' '),
  };
}
