/*
 * What a script leaves running when it exits. It may be at work on the job's output, as in
 * `tee >(sort)`, or it may never end. Nothing shows which, so it is waited for, but not for ever.
 */
import { membersOf, signalProcess, type ProcessEntry, type ProcessTree } from '@howdah/processes';

/** These print nothing. Once their parent has gone, nothing waits for them either. */
const ONLY_WAITS = /^(\S*\/)?(sleep |tail -f \/dev\/null( |$))/;
const MIN_WAIT_MS = 20_000;
const MAX_WAIT_MS = 300_000;

/** How long to wait for them. What a script has fed for longer may need longer to finish. */
export function backgroundWaitMs(scriptRunMs: number): number {
  return Math.min(Math.max(10 * scriptRunMs, MIN_WAIT_MS), MAX_WAIT_MS);
}

/**
 * The processes that a script has left, less those that only wait, which are killed.
 * @param tree - Its root is the shell that ran the script. What is still that shell's is not left.
 */
export function reviewBackground(tree: ProcessTree): ProcessEntry[] {
  const members = membersOf(tree);
  const plumbing = new Set([tree.root]);
  // A loop over a set also visits what is added meanwhile.
  for (const parent of plumbing) {
    for (const member of members) if (member.parent === parent) plumbing.add(member.pid);
  }
  const left = members.filter(({ pid }) => !plumbing.has(pid));
  const pids = new Set(left.map(({ pid }) => pid));
  const useless = left.filter((one) => !pids.has(one.parent) && ONLY_WAITS.test(one.command()));
  for (const { pid } of useless) signalProcess(pid, 'SIGKILL');
  return left.filter((one) => !useless.includes(one));
}
