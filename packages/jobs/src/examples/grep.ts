import { defineJob, type Chain } from '@howdah/job-api';
import { countIn, type Conf } from '../conf.js';
import { sum } from '../sum.js';

/** The keys are counts, and sorting them is all that this job is for. */
const mostFrequentFirst = defineJob({
  map: (match: string, count: number) => [[count, match]],
  sort: (a, b) => b - a,
  reducers: 1,
});

/** Counts how often each match of a regular expression occurs. As in Hadoop, it takes two jobs. */
export default function grep(conf: Conf): Chain {
  const source = conf['mapred.mapper.regex'] ?? conf['mapreduce.mapper.regex'];
  if (!source) throw new Error('grep needs a pattern: -D mapred.mapper.regex=PATTERN');
  const pattern = new RegExp(source, 'gu');
  const group = countIn(
    conf,
    ['mapred.mapper.regex.group', 'mapreduce.mapper.regexmapper..group'],
    0,
  );
  // With an empty alternative the pattern matches anything, and the match has an item for each group.
  const groups = new RegExp(`${source}|`, 'u').exec('') ?? [];
  if (group >= groups.length) throw new Error(`The pattern has no group ${group}.`);

  const search = defineJob({
    *map(_offset, line) {
      for (const { [group]: found } of line.matchAll(pattern))
        if (found !== undefined) yield [found, 1];
    },
    combine: sum,
    reduce: sum,
  });
  return [search, mostFrequentFirst];
}
