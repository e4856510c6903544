import { readProcessTable } from '@howdah/processes';

/** Whether one of these processes, which began after this one, is running. This one does not count. */
export function isRunning(...pids: readonly number[]): boolean {
  return readProcessTable().some(({ pid }) => pid !== process.pid && pids.includes(pid));
}

/** Whether a process has this id. One that has ended keeps it until its parent has been told. */
export function processExists(pid: number | null): boolean {
  try {
    return pid !== null && process.kill(pid, 0);
  } catch {
    return false;
  }
}
