/* The only module that imports the plotting library. It is built apart, and loaded only to draw. */
import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';

/** The mean width of a character in Helvetica, as a fraction of the font size. */
const CHARACTER_WIDTH = 0.5;

/** Vega's hook for measuring text, which its types leave out. */
interface TextMetrics {
  width(item: { readonly fontSize: number }, text: unknown): number;
}

// Vega would measure with this machine's fonts if the package `canvas` were installed. An estimate
// gives the same SVG on every machine.
(vega as unknown as { textMetrics: TextMetrics }).textMetrics.width = ({ fontSize }, text) =>
  Math.ceil(CHARACTER_WIDTH * fontSize * String(text ?? '').length);

/** Draws a Vega-Lite chart, and resolves to an `<svg>` element. */
export default async function render(spec: TopLevelSpec): Promise<string> {
  const view = new vega.View(vega.parse(compile(spec).spec), { renderer: 'none' });
  return view.toSVG().finally(() => view.finalize());
}
