import {
  HowdahError,
  messageOf,
  required,
  type MapCompletion,
  type MapOutput,
} from '@howdah/contracts';
import { ShuffleProtocol } from '../protocols.js';
import { SegmentChecker } from '../sort/ifile.js';
import type { Segment } from '../sort/merger.js';
import type { Attempt, Task } from '../task/task.js';
import type { MergeManager } from './merge-manager.js';

/** How long a TaskTracker may send nothing before the copy fails and is retried. */
const READ_TIMEOUT_MS = 15_000;

/** The parts of a reduce that its copy phase uses. None of them is the job's code. */
export type CopyingTask = Attempt & Pick<Task, 'settings' | 'reporter'>;

/** Decides which segments are copied to memory, and keeps count of that memory. */
export type Memory = Pick<MergeManager, 'reserve' | 'release'>;

/** A copy that failed on the map's node or on the network, and not on this node's own disk. */
export class FetchFailure extends Error {
  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

/**
 * Copies this reducer's segment of one map's output from the TaskTracker that holds it.
 * @throws {@link FetchFailure}, after which nothing is left of the copy.
 */
export async function copyMapOutput(
  task: CopyingTask,
  memory: Memory,
  map: MapCompletion,
): Promise<Segment> {
  const { reporter, fetch = (from) => fetchFromTracker(task, from) } = task;
  const output = await fetch(map).catch((cause: unknown) =>
    Promise.reject(new FetchFailure(cause)),
  );
  const { sizeBytes } = output;
  const to = await memory.reserve(sizeBytes);
  try {
    const chunks = checked(task, output);
    const segment = await (to === 'memory'
      ? toMemory(chunks, sizeBytes)
      : toDisk(task, chunks, `${map.attempt}.out`, sizeBytes));
    reporter.count('REDUCE_SHUFFLE_BYTES', sizeBytes);
    reporter.report({ type: 'shuffle.copied', from: map.attempt, sizeBytes, to });
    return segment;
  } catch (error) {
    if (to === 'memory') memory.release(sizeBytes);
    throw error;
  }
}

/** Asks for the size now, and for the bytes of a large output only once there is somewhere to put them. */
async function fetchFromTracker(
  { access, spec, signal }: CopyingTask,
  { attempt, address }: MapCompletion,
): Promise<MapOutput> {
  const tracker = access.rpc.stub(
    ShuffleProtocol,
    required(address, 'the address of a map to copy'),
  );
  const request = { attempt, partition: spec.partition };
  const options = { signal, timeoutMs: READ_TIMEOUT_MS };
  async function* chunks(): AsyncGenerator<Uint8Array, void> {
    const stream = await tracker.mapOutput(request, options);
    for await (const { data } of stream.items(READ_TIMEOUT_MS)) yield data;
  }
  const { sizeBytes, data } = await tracker.mapOutputSize(request, options);
  return { sizeBytes, chunks: data ? [data] : chunks() };
}

async function* checked(
  { reporter }: CopyingTask,
  { sizeBytes, chunks }: MapOutput,
): AsyncGenerator<Uint8Array, void> {
  const checker = new SegmentChecker(sizeBytes);
  try {
    for await (const chunk of chunks) {
      checker.update(chunk);
      reporter.progress();
      yield chunk;
    }
    if (!checker.isComplete) throw new HowdahError('CORRUPT_DATA', 'It ended too soon.');
  } catch (cause) {
    throw new FetchFailure(cause);
  }
}

async function toMemory(chunks: AsyncIterable<Uint8Array>, sizeBytes: number): Promise<Segment> {
  const bytes = new Uint8Array(sizeBytes);
  let at = 0;
  for await (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return { bytes, sizeBytes };
}

async function toDisk(
  { scratch }: CopyingTask,
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  sizeBytes: number,
): Promise<Segment> {
  const writer = await scratch.create(file);
  try {
    for await (const chunk of chunks) await writer.write(chunk);
  } catch (error) {
    await writer.close();
    await scratch.delete(file);
    throw error;
  }
  await writer.close();
  return { file, offset: 0, sizeBytes, ownsFile: true };
}
