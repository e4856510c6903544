import { defineJob, type TaskContext } from '@howdah/mr-core/api';
import { sum } from '../sum.js';

/** What to look for, and which group of each match to count. */
interface Search {
  readonly pattern: RegExp;
  readonly group: number;
}

function searchIn(conf: TaskContext['conf']): Search {
  const source = conf['mapred.mapper.regex'] ?? conf['mapreduce.mapper.regex'];
  if (!source) throw new Error('grep needs a pattern: -D mapred.mapper.regex=PATTERN');
  const pattern = new RegExp(source, 'gu');
  const group =
    conf['mapred.mapper.regex.group'] ?? conf['mapreduce.mapper.regexmapper..group'] ?? '0';
  // With an empty alternative the pattern matches anything, and the match tells its groups.
  const groupCount = new RegExp(`${source}|`, 'u').exec('')!.length - 1;
  if (!/^\d+$/.test(group) || Number(group) > groupCount) {
    throw new Error(`mapred.mapper.regex.group must be from 0 to ${groupCount}, not "${group}".`);
  }
  return { pattern, group: Number(group) };
}

let search: Search | undefined;

/** Counts how often each match of a regular expression occurs. */
export default defineJob({
  check: (conf) => void searchIn(conf),
  *map(_offset, line, { conf }) {
    search ??= searchIn(conf);
    for (const match of line.matchAll(search.pattern)) {
      const found = match[search.group];
      if (found !== undefined) yield [found, 1];
    }
  },
  combine: sum,
  reduce: sum,
});
