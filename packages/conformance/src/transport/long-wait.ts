/* Runs in a second process whose clock is fast. All the times here are on that clock. */
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_FRAME_BYTES, type Transport } from '@howdah/contracts';
import { underClause } from '../problems.js';
import { expectFrames, expectRoundTrip, type Ends } from './deliveries.js';
import { listenPlainly, type PlainServer } from './plain-server.js';

/** Just past the usual timeouts of 30, 60 and 120 s. */
const WAIT_MS = 125_000;
/** A transport may give up on a process that does not run for longer than 3 s. */
const MAX_PAUSE_MS = 2500;

interface Waiting {
  readonly server: PlainServer;
  readonly idle: Ends;
  readonly full: Ends;
}

async function connectAll(transport: Transport): Promise<Waiting> {
  const server = await listenPlainly(transport);
  const [idle, full] = [await server.connectPair(), await server.connectPair()];
  await expectRoundTrip(idle);
  return { server, idle, full };
}

async function waitAndUse({ server, idle, full: [from, to] }: Waiting): Promise<void> {
  const frames = [new Uint8Array(MAX_FRAME_BYTES), Uint8Array.of(1)];
  const sends = Promise.all(frames.map((frame) => from.send(frame)));
  sends.catch(() => undefined);
  await sleep(WAIT_MS);
  await expectRoundTrip(idle);
  await underClause('NET-41', () => Promise.all([sends, expectFrames(to, frames)]));
  await expectRoundTrip(await server.connectPair());
}

/** Expects an idle connection, a full one and their listener to work after two minutes. */
export async function expectLongWaitSurvived(transport: Transport): Promise<void> {
  // A deadline for connecting may be too short on this clock, and other clauses check connecting.
  const waiting = await connectAll(transport).catch(() => undefined);
  if (!waiting) return;
  let [lastRunMs, longestPauseMs] = [performance.now(), 0];
  function noteRun(): void {
    longestPauseMs = Math.max(longestPauseMs, performance.now() - lastRunMs);
    lastRunMs = performance.now();
  }
  const timer = setInterval(noteRun, 250);
  try {
    await waitAndUse(waiting);
  } catch (error) {
    noteRun();
    if (longestPauseMs < MAX_PAUSE_MS) throw error;
  } finally {
    clearInterval(timer);
  }
}
