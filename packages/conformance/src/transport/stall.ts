import type { Connection } from '@howdah/contracts';
import type { Trial } from '../clause.js';
import { expectBytes, expectThat } from '../expect.js';
import { KIB, MIB } from '../payloads.js';
import { underClause } from '../problems.js';
import { expectRoundTrip, frameMaker } from './deliveries.js';
import type { TransportSubject } from './subject.js';

/** More than any sensible buffers hold, the kernel's included. */
export const MAX_UNREAD_BYTES = 64 * MIB;
/** Small frames may never fill the buffers. This many are past a 16-bit count. */
const MAX_UNREAD_FRAMES = 70_000;
/** A sender counts as waiting once another connection has made this many round trips meanwhile. */
const QUIET_ROUND_TRIPS = 20;
/** The spec asks for no speed, so the deadline starts again after this many frames. */
const FRAMES_PER_DEADLINE = 1000;

/** A sender that has sent all that it can without a reader. */
export interface Stalled {
  /** Gives each of its frames. */
  readonly frameAt: (index: number) => Uint8Array;
  /** How many it has sent, the one that waits included. */
  readonly frames: number;
  /** The last `send`, which waits unless the frames are tiny. */
  readonly sending: Promise<void>;
  readonly trial: Trial;
}

/** Sends until a `send` waits. It counts round trips in place of time, so it works on a virtual clock too. */
export async function stall(
  { pair, trial }: TransportSubject,
  sender: Connection,
  frameBytes = 256 * KIB,
): Promise<Stalled> {
  const otherConnection = await pair();
  const frameAt = frameMaker(frameBytes);
  let [frames, sending, isStopped] = [0, Promise.resolve(), false];

  async function sendUntilStopped(): Promise<void> {
    while (!isStopped && frames < MAX_UNREAD_FRAMES) {
      const problem = `send should wait for the reader, but still resolves with ${MAX_UNREAD_BYTES / MIB} MiB unread.`;
      expectThat(frames * frameBytes < MAX_UNREAD_BYTES, problem);
      await (sending = sender.send(frameAt(frames++)));
      if (frames % FRAMES_PER_DEADLINE === 0) trial.beginStep(() => 'sending until a send waits');
    }
  }

  async function untilQuiet(): Promise<void> {
    for (let trips = 0, seen = frames; trips < QUIET_ROUND_TRIPS && !isStopped; seen = frames) {
      await expectRoundTrip(otherConnection);
      await trial.pause();
      trips = frames === seen ? trips + 1 : 0;
    }
  }

  try {
    await Promise.race([
      underClause('NET-20', sendUntilStopped),
      underClause('NET-21', untilQuiet),
    ]);
  } finally {
    isStopped = true;
  }
  return { frameAt, frames, sending, trial };
}

/** Expects a reader to get all the frames of a stalled sender, and the waiting `send` to resolve. */
export async function expectCaughtUp(reader: Connection, stalled: Stalled): Promise<void> {
  const { frameAt, frames, sending, trial } = stalled;
  async function readAll(): Promise<void> {
    for (let index = 0; index < frames; index++) {
      expectBytes(`Frame ${index + 1} of ${frames}`, await reader.receive(), frameAt(index));
      if ((index + 1) % FRAMES_PER_DEADLINE === 0)
        trial.beginStep(() => 'reading the unread frames');
    }
  }
  await Promise.all([sending, readAll()]);
}
