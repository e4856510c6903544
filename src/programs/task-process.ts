/* A task process, as the package `howdah` starts it. */
import { expectPassingBytes } from '@howdah/system/garbage';
import { loadScript } from './load-script.js';
import type * as Task from './task-script.js';

// First, since bytecode is valid only under the flags that it was saved under.
expectPassingBytes();
const [{ runTaskLoop, openAccess }, keepCode] = loadScript<typeof Task>(
  import.meta.filename,
  'script.js',
);
runTaskLoop({ openAccess, afterTask: keepCode });
