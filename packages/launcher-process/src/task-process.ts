/* The program of a task process: Hadoop's `Child`. The package `howdah` has a starter of its own. */
import { expectPassingBytes } from '@howdah/system/garbage';
import { openAccess } from './child/access.js';
import { runTaskLoop } from './child/task-loop.js';
import { freeLargeBuffersEarly } from './large-buffers.js';

expectPassingBytes();
freeLargeBuffersEarly();
runTaskLoop({ openAccess });
