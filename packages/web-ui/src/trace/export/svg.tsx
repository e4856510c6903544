import { renderToString } from 'preact-render-to-string';
import type { Sequence, StepRange } from '../sequences/sequence.js';
import { SequenceDiagram } from '../views/sequence-diagram.js';

/**
 * A sequence, or a range of its steps, as an SVG image. It needs no browser to make, and no
 * stylesheet to show. Placed in a page that has `ui/base.css`, it follows that page's dark theme.
 */
export function toSvg(sequence: Sequence, range?: StepRange): string {
  return renderToString(<SequenceDiagram sequence={sequence} range={range} />);
}
