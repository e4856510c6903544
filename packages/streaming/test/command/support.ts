import { expect, vi } from 'vitest';
import { isAlive, workspace } from '../../../../test/support/command.js';

export const MAPPER = `#!/usr/bin/env python3
import sys
for line in sys.stdin:
    for word in line.split():
        print(word + "\\t1")
`;

export const REDUCER = `#!/usr/bin/env python3
import itertools, sys
pairs = (line.rstrip("\\n").rsplit("\\t", 1) for line in sys.stdin)
for key, group in itertools.groupby(pairs, lambda pair: pair[0]):
    print(f"{key}\\t{sum(int(count) for _, count in group)}")
`;

export const ONE_ATTEMPT = [
  '-D',
  'mapred.map.max.attempts=1',
  '-D',
  'mapred.reduce.max.attempts=1',
];

/** A workspace in which `stream` runs a job from `in` to a new folder. */
export function course(files) {
  const space = workspace(files);
  let runs = 0;
  async function attempt(...flags) {
    const output = `out${++runs}`;
    const ended = await space.howdah(
      'streaming',
      '-input',
      'in',
      '-output',
      output,
      '--json',
      ...flags,
    );
    return { ...ended, output };
  }
  return {
    ...space,
    attempt,
    /** Runs a job that must succeed, and gives its parts, byte for character. */
    async stream(...flags) {
      const { code, stdout, stderr, output } = await attempt(...flags);
      expect(code, stderr).toBe(0);
      const names = space.list(output).filter((name) => name.startsWith('part-'));
      const parts = names.map((name) => space.read(`${output}/${name}`, 'latin1'));
      return { parts, text: parts.join(''), stderr, output, counters: JSON.parse(stdout).counters };
    },
  };
}

/** Starts a process in the script's group, and an orphan in a session of its own. */
export const SPAWN = `sleep 600 >/dev/null & first=$!
second=$(python3 -c "
import subprocess as s
print(s.Popen(['sleep', '600'], start_new_session=True, stdin=s.DEVNULL, stdout=s.DEVNULL).pid)")
echo "pids $$ $first $second." >&2
`;
export const PIDS = /pids (\d+) (\d+) (\d+)\./;

export const allGone = ([, ...pids]) =>
  vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 20_000);
