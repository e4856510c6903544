import { toolOf } from '../verbs.js';
import { changingVerbs } from './changing.js';
import { copyingVerbs } from './copying.js';
import { listingVerbs } from './listing.js';
import { readingVerbs } from './reading.js';

/** `howdah fs`. */
export const fs = toolOf(
  'fs',
  { ...listingVerbs, ...readingVerbs, ...copyingVerbs, ...changingVerbs },
  [
    "A bare <path>, <src> or <dst> is in the cluster's HDFS; write file:PATH for a local one.",
    'A bare <local> is on this machine, and - is standard input or output.',
    'Quote globs: * ? [a-z] {a,b}. Set HADOOP_USER_NAME to act as another user.',
  ],
);
