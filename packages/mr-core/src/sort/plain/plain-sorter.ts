import { IFileReader } from '../ifile.js';
import type { Sorter } from '../sorter.js';
import { PlainCollector } from './collector.js';
import { PlainKeyGroups } from './key-groups.js';
import { MergeQueue } from './merge-queue.js';

/** The sorter to read first, which a job gets with `howdah.map.sorter=plain`. */
export const plainSorter: Sorter = {
  collector: (context) => new PlainCollector(context),
  read: (segment) => new IFileReader(segment),
  merge: (segments, order) => new MergeQueue(segments, order),
  group: (records, context) => new PlainKeyGroups(records, context),
};
