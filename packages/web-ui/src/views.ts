/**
 * The part of `@howdah/web-ui` that runs in a browser too: the trace's parser and exporters, and its
 * views as Preact components.
 *
 * @example
 * ```ts
 * const { events } = parseTrace([{ name: 'run.jsonl', text }]);
 * render(h(AttemptTimeline, { events }), document.body);
 * ```
 *
 * @packageDocumentation
 */
export { toMermaid } from './trace/export/mermaid.js';
export { toSvg } from './trace/export/svg.js';
export { parseTrace, type Trace, type TraceSource } from './trace/file/parse.js';
export { count, size } from './trace/model/format.js';
export { findSequences, defaultSequence } from './trace/sequences/find.js';
export {
  SEQUENCE_KINDS,
  slidesOf,
  type Outcome,
  type Participant,
  type Sequence,
  type SequenceKind,
  type Step,
  type StepRange,
} from './trace/sequences/sequence.js';
export { ReplicaView, TimelineView } from './trace/viewer/chart-views.js';
export { EventView } from './trace/viewer/event-view.js';
export { SequenceView } from './trace/viewer/sequence-view.js';
export { TraceViewer, type TraceViewerProps } from './trace/viewer/trace-viewer.js';
export { BlockLabels } from './trace/views/block-labels.js';
export { Clock as ChartClock, type ClockStyle } from './trace/views/clock.js';
export { SequenceDiagram, type SequenceDiagramProps } from './trace/views/sequence-diagram.js';
export { AttemptTimeline, type AttemptTimelineProps } from './trace/views/attempt-timeline.js';
