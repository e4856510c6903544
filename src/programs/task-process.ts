/* A task process, as the package `howdah` starts it. */
import { expectTasks } from '@howdah/runtime-node';
import { loadScript } from './load-script.js';
import type * as Task from './task-script.js';

// First, since bytecode is good only under the flags that it was kept under.
expectTasks();
const [{ runTaskLoop, openAccess }, keepCode] = loadScript<typeof Task>(
  import.meta.filename,
  'script.js',
);
runTaskLoop({ openAccess, afterTask: keepCode });
