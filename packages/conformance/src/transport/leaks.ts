/* Finds what a transport keeps. This runs in a second process, where nothing else opens or allocates. */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Connection, Transport } from '@howdah/contracts';
import { countDescriptors } from '../descriptors.js';
import { expectEqual, Violation } from '../expect.js';
import { expectDelivered, expectRoundTrip, type Ends } from './deliveries.js';
import { listenPlainly, type PlainServer } from './plain-server.js';

/** Not from `payloads.ts`, which would load fast-check in the second process. */
const MIB = 2 ** 20;
/** How long a transport may keep what has ended. */
const RELEASE_MS = 15_000;
/** How often each thing is done. Half as many of anything may be left, for pools and the like. */
const REPEATS = 40;
const CARRIED_MIB = 128;
/** Of a quarter of a MiB each, which is more than the kernel holds. */
const FRAMES_AHEAD = 40;

/** Makes connections and ends them in each of the usual ways. */
async function endConnections({ connectPair }: PlainServer): Promise<WeakRef<Connection>[]> {
  const pairs: Ends[] = [];
  while (pairs.length < 4 * REPEATS) pairs.push(await connectPair());
  const unread = new Uint8Array(300_000);
  async function end([near, far]: Ends, index: number): Promise<void> {
    const [first, second] = index % 2 === 0 ? [near, far] : [far, near];
    if (index % 4 < 2) await expectRoundTrip([near, far]);
    else void Promise.allSettled([second.send(unread)]);
    first.close();
    await second.receive();
    second.close();
  }
  await Promise.all(pairs.map(end));
  return pairs.flat().map((connection) => new WeakRef(connection));
}

/** Closes listeners, and makes the calls that fail. */
async function endListeners(transport: Transport): Promise<void> {
  async function endOne(): Promise<void> {
    const { listener } = await listenPlainly(transport);
    await Promise.allSettled([transport.listen((far) => far.close(), listener.address)]);
    await listener.close();
    await Promise.allSettled([transport.connect(listener.address)]);
  }
  await Promise.all(Array.from({ length: REPEATS }, endOne));
}

/** Carries frames to a reader that stays behind, so that no queue on the way is ever empty. */
async function carryWithBacklog([from, to]: Ends): Promise<void> {
  let [sent, read, isSending] = [0, 0, false];
  const mustWait = (): boolean => isSending || sent - read >= FRAMES_AHEAD;
  while (read < 4 * CARRIED_MIB) {
    // One at a time, since a `send` that waits may hold its frame even after that has been read.
    if (!mustWait()) {
      [sent, isSending] = [sent + 1, true];
      void Promise.allSettled([from.send(new Uint8Array(MIB / 4))]).then(() => (isSending = false));
    }
    for (let turn = 0; turn < 3; turn++) await nextTurn();
    if (mustWait() && read < sent) {
      expectEqual(`The length of frame ${++read}`, (await to.receive())?.length, MIB / 4);
    }
  }
}

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}

function usedMiB(): number {
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return Math.round((heapUsed + arrayBuffers) / MIB);
}

/** Waits until `measure` is at most `limit`. */
async function expectToFall(
  measure: () => number,
  limit: number,
  describe: (left: number) => string,
): Promise<void> {
  // It counts its own waits, so on a busy machine the transport gets longer.
  for (let waitedMs = 0, left; (left = measure()) > limit;) {
    if (waitedMs >= RELEASE_MS) throw new Violation(`After 15 s, ${describe(left)}.`);
    const delayMs = Math.min(1000, waitedMs + 20);
    await sleep(delayMs);
    waitedMs += delayMs;
  }
}

/** Expects neither descriptors nor memory to grow with use. */
export async function expectNoLeak(transport: Transport): Promise<void> {
  const server = await listenPlainly(transport);
  const [near, far] = await server.connectPair();
  await expectRoundTrip([near, far]);
  const behind = await server.connectPair();
  const before = { descriptors: countDescriptors(), usedMiB: usedMiB() };

  await endConnections(server);
  await endListeners(transport);
  for (let sent = 0; sent < CARRIED_MIB; sent += 4) {
    const frames = Array.from({ length: 16 }, () => new Uint8Array(MIB / 4));
    await expectDelivered([near, far], frames);
  }
  await carryWithBacklog(behind);
  await Promise.all([
    expectToFall(
      () => countDescriptors() - before.descriptors,
      REPEATS / 2,
      (left) => `connections and listeners that are closed still hold ${left} file descriptors`,
    ),
    expectToFall(
      () => usedMiB() - before.usedMiB,
      CARRIED_MIB / 2,
      (left) =>
        `it still holds ${left} MiB more memory, though at most ${FRAMES_AHEAD / 4} MiB are unread`,
    ),
  ]);
  await expectRoundTrip([near, far]);
  for (const end of behind) end.close();
}

/** Expects nothing to refer to the connections that have ended, while their listener is open. */
export async function expectConnectionsCollected(transport: Transport): Promise<void> {
  const server = await listenPlainly(transport);
  const ended = await endConnections(server);
  function countKept(): number {
    collectGarbage();
    return ended.filter((reference) => reference.deref()).length;
  }
  await expectToFall(countKept, REPEATS / 2, (left) => `it still refers to ${left} closed ends`);
  await server.listener.close();
}
