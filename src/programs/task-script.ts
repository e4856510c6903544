import { freeLargeBuffersEarly } from '@howdah/launcher-process';

export { openAccess, runTaskLoop } from '@howdah/launcher-process';

freeLargeBuffersEarly();
