// The part of the package that needs nothing of Node's, and so runs in a browser too.
export { toMermaid } from './trace/export/mermaid.js';
export { toSvg } from './trace/export/svg.js';
export { parseTrace, type Trace, type TraceSource } from './trace/file/parse.js';
export { count, size } from './trace/model/words.js';
export { findSequences, mostTelling, summaryOf, WHY_NONE } from './trace/sequences/find.js';
export {
  SEQUENCE_KINDS,
  slidesOf,
  type Party,
  type Sequence,
  type SequenceKind,
  type Step,
  type StepRange,
} from './trace/sequences/sequence.js';
export { ReplicaView, TimelineView } from './trace/viewer/chart-views.js';
export { EventView } from './trace/viewer/event-view.js';
export { SequenceView } from './trace/viewer/sequence-view.js';
export { TraceViewer, type TraceViewerProps } from './trace/viewer/trace-viewer.js';
export { SequenceDiagram, type SequenceDiagramProps } from './trace/views/sequence-diagram.js';
export { AttemptTimeline, type AttemptTimelineProps } from './trace/views/attempt-timeline.js';
