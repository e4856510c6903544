/* A task process, as the package `howdah` starts it. */
import { loadScript } from './load-script.js';
import type * as Task from './task-script.js';

const [{ runTaskLoop, openAccess }, keepCode] = loadScript<typeof Task>(
  import.meta.filename,
  'script.js',
);
runTaskLoop({ openAccess, afterTask: keepCode });
