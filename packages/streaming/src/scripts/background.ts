/*
 * What a script leaves running when it exits. It may still be writing the job's output, as in
 * `tee >(sort)`, or it may never end. There is no way to know which, so it is waited for, up to a limit.
 */
import { membersOf, signalProcess, type ProcessEntry, type ProcessTree } from '@howdah/processes';

/** These print nothing. Once their parent has gone, nothing waits for them either. */
const ONLY_WAITS = /^(\S*\/)?(sleep |tail -f \/dev\/null( |$))/;
const MIN_WAIT_MS = 20_000;
const MAX_WAIT_MS = 300_000;

/** How long to wait for them. After a long run they may have more data to process. */
export function backgroundWaitMs(scriptRunMs: number): number {
  return Math.min(Math.max(10 * scriptRunMs, MIN_WAIT_MS), MAX_WAIT_MS);
}

/**
 * The processes that a script has left running. Those that only wait are killed, and not returned.
 * @param tree - Its root is the shell that ran the script. That shell and its descendants do not count.
 */
export function reviewBackground(tree: ProcessTree): ProcessEntry[] {
  const members = membersOf(tree);
  const wrapper = new Set([tree.root]);
  // A loop over a set also visits what is added meanwhile.
  for (const parent of wrapper) {
    for (const member of members) if (member.parent === parent) wrapper.add(member.pid);
  }
  const left = members.filter(({ pid }) => !wrapper.has(pid));
  const pids = new Set(left.map(({ pid }) => pid));
  const idle = left.filter((one) => !pids.has(one.parent) && ONLY_WAITS.test(one.command()));
  for (const { pid } of idle) signalProcess(pid, 'SIGKILL');
  return left.filter((one) => !idle.includes(one));
}
