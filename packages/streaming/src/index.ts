/**
 * Hadoop Streaming: jobs whose tasks are programs.
 *
 * @packageDocumentation
 */
export { prepareCommands, type Shipped } from './commands.js';
export { streamingBundle } from './job.js';
export { joinWords } from './scripts/words.js';
export { streamingSettings } from './settings.js';
export { Span } from './span.js';
export { STREAMING_MODULE, streamingJob } from './job.js';
