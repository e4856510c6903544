/* Calls that two processes make at the same moment. */
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, type FileSystem } from '@howdah/contracts';
import { writeFile } from './commits.js';

/** One process's call: it renames `from` to `to`, or with no `from` creates `to` and writes `text`. */
export interface RacingCall {
  readonly from?: string;
  readonly to: string;
  readonly text: string;
}

/** Sleeping is not exact enough, so the last moments before a start are spent in a loop. */
const SPIN_MS = 1.5;

/** The time in milliseconds, by a clock that all processes of this machine share. */
export function sharedNowMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** Makes the call at `startMs`, or at once if that has passed. Resolves to `won`, or to the code with which it lost. */
export async function race(fs: FileSystem, call: RacingCall, startMs: number): Promise<string> {
  const waitMs = startMs - sharedNowMs() - SPIN_MS;
  if (waitMs > 0) await sleep(waitMs);
  while (sharedNowMs() < startMs);
  const { from, to, text } = call;
  try {
    await (from === undefined ? writeFile(fs, to, Buffer.from(text)) : fs.rename(from, to));
    return 'won';
  } catch (error) {
    if (hasCode(error, 'ALREADY_EXISTS', 'ALREADY_BEING_CREATED')) return 'ALREADY_EXISTS';
    if (hasCode(error, 'NOT_FOUND')) return 'NOT_FOUND';
    throw error;
  }
}
