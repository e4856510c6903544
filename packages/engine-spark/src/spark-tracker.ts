/*
 * The program that each of Spark's tasks starts: a TaskTracker for one attempt. The job's code runs
 * in a process below it, so nothing that the job prints or does can touch the frames on stdout.
 */
import { readFile } from 'node:fs/promises';
import { HowdahError, messageOf, type LocalJob, type MapCompletion } from '@howdah/contracts';
import { readUtf8, utf8 } from '@howdah/io';
import { isPermanent } from '@howdah/mr-core';
import { temporaryFolder } from '@howdah/processes';
import { executorAccess } from './executor/access.js';
import { runAttempt, type Finished } from './executor/attempt.js';
import { CONTROL, readFrames, writeFrame, type Frame } from './executor/frames.js';
import { joinPieces, piecesOf } from './executor/pieces.js';
import { Uplink } from './executor/uplink.js';
import type { TrackerOrder } from './protocols.js';

/** The exit code that tells `spark-driver.py` that stderr holds the reason. */
const EXPLAINED = 3;

const frames = readFrames(process.stdin);
/** Aborted when Spark or the command no longer wants the attempt. That is no failure of its task. */
const killer = new AbortController();

function kill(): void {
  killer.abort(new HowdahError('CANCELLED', 'The attempt was killed.'));
}

async function nextFrame(): Promise<Frame> {
  const { value } = await frames.next();
  if (!value) kill();
  killer.signal.throwIfAborted();
  return value!;
}

async function* piecesFromSpark(): AsyncGenerator<Uint8Array, void> {
  for (let frame; (frame = await nextFrame()).reducer !== CONTROL;) yield frame.data;
}

/** What Spark gets of an attempt: map output to shuffle, or the winners that it is to hand back. */
async function* framesForSpark(
  job: LocalJob,
  { task }: Uplink,
  finished: Finished,
  maps: readonly MapCompletion[],
): AsyncGenerator<Frame, void> {
  if (task.type === 'map' && job.reduces > 0) {
    for (let reducer = 0; reducer < job.reduces; reducer++) {
      for await (const data of piecesOf(task, await finished.segment(reducer)))
        yield { reducer, data };
    }
  } else {
    // Every reduce has had a segment of every map, so the first can speak for them all.
    const winners = [task, ...(task.partition === 0 ? maps : [])].map(({ attempt }) => attempt);
    yield { reducer: CONTROL, data: utf8(JSON.stringify(winners)) };
  }
}

async function main(directory: string): Promise<void> {
  const order = JSON.parse(readUtf8((await nextFrame()).data)) as TrackerOrder;
  const { address, user, key, logins } = order.ticket;
  const job: LocalJob = { ...JSON.parse(await readFile(order.jobFile, 'utf8')), logins };
  const credentials = { user, key: Buffer.from(key, 'hex') };
  const uplink = await Uplink.open(executorAccess(job, credentials, address).rpc, order);
  uplink.closed.then(kill, kill);
  process.stdout.on('error', kill);
  // An executor that stops signals all of its Python's group.
  process.on('SIGHUP', kill).on('SIGTERM', kill);

  const { signal } = killer;
  let finished: Finished;
  try {
    const expected = { id: job.id, maps: order.type === 'reduce' ? job.maps : 0 };
    const maps = await joinPieces(expected, piecesFromSpark(), directory);
    // Nothing more comes but the end, when Spark's Python has gone.
    frames.next().then(kill, kill);
    finished = await runAttempt({ job, uplink, address, credentials, maps, directory, signal });
    for await (const frame of framesForSpark(job, uplink, finished, maps))
      await writeFrame(process.stdout, frame);
  } catch (error) {
    // The command may hang up at once if this was the task's last chance.
    const failure = { diagnostics: messageOf(error), isPermanent: isPermanent(error) };
    if (!signal.aborted) await uplink.end(failure).catch(() => undefined);
    throw error;
  }
  await uplink.end(finished.ending);
}

const folder = temporaryFolder();
try {
  await main((await folder).path).finally(async () => (await folder).remove());
  process.exit(0);
} catch (error) {
  process.stderr.write(messageOf(error), () => process.exit(EXPLAINED));
}
