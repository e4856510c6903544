/*
 * The program that each of Spark's tasks starts: a TaskTracker for one attempt. The job's code runs
 * in a process below it, so nothing that the job prints or does can touch the frames on stdout.
 */
import { readFile } from 'node:fs/promises';
import { HowdahError, messageOf, type LocalJob, type MapCompletion } from '@howdah/contracts';
import { readUtf8, utf8 } from '@howdah/io';
import { isPermanent } from '@howdah/mr-core/engine';
import { temporaryFolder } from '@howdah/processes';
import { executorAccess } from './executor/access.js';
import { runAttempt, type Finished } from './executor/attempt.js';
import { CONTROL, readFrames, writeFrame, type Frame } from './executor/frames.js';
import { joinPieces, piecesOf } from './executor/pieces.js';
import { AttemptChannel } from './executor/attempt-channel.js';
import type { TrackerRequest } from './protocols.js';

/** The exit code that tells `spark-driver.py` that stderr holds the reason. */
const REASON_ON_STDERR = 3;

const frames = readFrames(process.stdin);
/** Aborted when Spark or the command no longer wants the attempt. That does not count as a failure of its task. */
const killController = new AbortController();

function kill(): void {
  killController.abort(new HowdahError('CANCELLED', 'The attempt was killed.'));
}

async function nextFrame(): Promise<Frame> {
  const { value } = await frames.next();
  if (!value) kill();
  if (!value || killController.signal.aborted) throw killController.signal.reason;
  return value;
}

async function* piecesFromSpark(): AsyncGenerator<Uint8Array, void> {
  for (let frame; (frame = await nextFrame()).reducer !== CONTROL;) yield frame.data;
}

/** What Spark gets of an attempt: map output to shuffle, or the ids of the attempts that were used. */
async function* framesForSpark(
  job: LocalJob,
  { task }: AttemptChannel,
  finished: Finished,
  maps: readonly MapCompletion[],
): AsyncGenerator<Frame, void> {
  if (task.type === 'map' && job.reduces > 0) {
    for (let reducer = 0; reducer < job.reduces; reducer++) {
      for await (const data of piecesOf(task, await finished.segment(reducer)))
        yield { reducer, data };
    }
  } else {
    // Every reduce has had a segment of every map, so only the first reduce lists the maps.
    const winners = [task, ...(task.partition === 0 ? maps : [])].map(({ attempt }) => attempt);
    yield { reducer: CONTROL, data: utf8(JSON.stringify(winners)) };
  }
}

async function main(directory: string): Promise<void> {
  const request = JSON.parse(readUtf8((await nextFrame()).data)) as TrackerRequest;
  const { address, user, key, logins } = request.ticket;
  const job: LocalJob = { ...JSON.parse(await readFile(request.jobFile, 'utf8')), logins };
  const credentials = { user, key: Buffer.from(key, 'hex') };
  const channel = await AttemptChannel.open(executorAccess(job, credentials, address).rpc, request);
  channel.closed.then(kill, kill);
  process.stdout.on('error', kill);
  // An executor that stops signals all of its Python's group.
  process.on('SIGHUP', kill).on('SIGTERM', kill);

  const { signal } = killController;
  let finished: Finished;
  try {
    const expected = { id: job.id, maps: request.type === 'reduce' ? job.maps : 0 };
    const maps = await joinPieces(expected, piecesFromSpark(), directory);
    // No more frames come. The stream ends when Spark's Python exits.
    frames.next().then(kill, kill);
    finished = await runAttempt({ job, channel, address, credentials, maps, directory, signal });
    for await (const frame of framesForSpark(job, channel, finished, maps))
      await writeFrame(process.stdout, frame);
  } catch (error) {
    // The command may close the stream at once if this was the task's last attempt.
    const failure = { diagnostics: messageOf(error), isPermanent: isPermanent(error) };
    if (!signal.aborted) await channel.end(failure).catch(() => undefined);
    throw error;
  }
  await channel.end(finished.ending);
}

const folder = temporaryFolder();
try {
  await main((await folder).path).finally(async () => (await folder).remove());
  process.exit(0);
} catch (error) {
  process.stderr.write(messageOf(error), () => process.exit(REASON_ON_STDERR));
}
