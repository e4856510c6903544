/**
 * Hadoop Streaming: jobs whose mapper and reducer are programs that read and print lines.
 *
 * @example
 * ```ts
 * import { BundledJob } from '@howdah/cluster';
 * import { streamingBundle } from '@howdah/streaming';
 * import { runJob } from '@howdah/supervisor';
 *
 * const conf = { 'stream.map.streamprocessor': 'cut -f2', 'stream.reduce.streamprocessor': 'uniq -c' };
 * const job = new BundledJob('visits', streamingBundle);
 * await runJob({ job, conf, input: 'visits.tsv', output: 'counts' });
 * ```
 *
 * @see [Streaming](manual:streaming)
 * @packageDocumentation
 */
export { prepareCommands, type Shipped } from './commands.js';
export { STREAMING_MODULE, streamingBundle, streamingJob } from './job.js';
export { joinWords } from './scripts/words.js';
export { Span } from './span.js';
