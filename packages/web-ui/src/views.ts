// The part of the package that needs nothing of Node's, and so runs in a browser too.
export { AttemptTimeline, type AttemptTimelineProps } from './trace/views/attempt-timeline.js';
