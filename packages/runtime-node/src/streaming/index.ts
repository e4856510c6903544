export { prepareCommands, type Shipped } from './commands.js';
export { streamingBundle } from './job.js';
export { joinWords } from './scripts/words.js';
export { streamingSettings } from './settings.js';
export { Span } from './span.js';
