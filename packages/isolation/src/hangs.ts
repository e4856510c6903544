/**
 * The problem of a trial that has passed its deadline while it waits.
 * @param calls - Those that have not settled, in words, if they are known.
 */
export function describeHang(calls: string | undefined, deadlineMs: number): string {
  return `It hangs: ${calls ?? 'a call'} had not settled after ${deadlineMs / 1000} s.`;
}
