/* The program of a task process on an executor. */
import { runTaskLoop } from '@howdah/launcher-process';
import { executorAccess } from './executor/access.js';
import { readJoined } from './executor/pieces.js';

runTaskLoop({
  openAccess: async (job, { credentials }, command) => executorAccess(job, credentials, command),
  fetch: readJoined,
});
