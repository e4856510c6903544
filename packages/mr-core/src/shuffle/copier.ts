import { HowdahError, messageOf, type MapCompletion } from '@howdah/contracts';
import { DEFAULT_TIMEOUT_MS } from '@howdah/rpc';
import { ShuffleProtocol } from '../protocols.js';
import { SegmentChecker } from '../sort/ifile.js';
import type { Segment } from '../sort/merger.js';
import type { Task } from '../task/task.js';
import type { MergeManager } from './merge-manager.js';

/** Copies this reducer's share of one map's output from the TaskTracker that holds it. */
export async function copyMapOutput(
  task: Task,
  merges: MergeManager,
  { attempt, address }: MapCompletion,
): Promise<Segment> {
  const { access, spec, reporter, signal } = task;
  const tracker = access.rpc.stub(ShuffleProtocol, address);
  const request = { attempt, partition: spec.partition };
  try {
    const { sizeBytes } = await tracker.mapOutputSize(request, { signal });
    const to = await merges.reserve(sizeBytes);
    const stream = await tracker.mapOutput(request, { signal });
    const chunks = checked(task, stream.items(DEFAULT_TIMEOUT_MS), sizeBytes);
    const segment =
      to === 'memory'
        ? await toMemory(chunks, sizeBytes)
        : await toDisk(task, chunks, attempt, sizeBytes);
    reporter.count('REDUCE_SHUFFLE_BYTES', sizeBytes);
    reporter.report({ type: 'shuffle.copied', from: attempt, sizeBytes, to });
    return segment;
  } catch (cause) {
    const problem = `Could not copy the output of ${attempt}. ${messageOf(cause)}`;
    throw new HowdahError('TASK_FAILED', problem, { cause });
  }
}

async function* checked(
  { reporter }: Task,
  items: AsyncIterable<{ readonly data: Uint8Array }>,
  sizeBytes: number,
): AsyncGenerator<Uint8Array, void> {
  const checker = new SegmentChecker(sizeBytes);
  for await (const { data } of items) {
    checker.update(data);
    reporter.progress();
    yield data;
  }
  if (!checker.isComplete) throw new HowdahError('CORRUPT_DATA', 'It ended too soon.');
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
  { scratch }: Task,
  chunks: AsyncIterable<Uint8Array>,
  attempt: string,
  sizeBytes: number,
): Promise<Segment> {
  const file = `${attempt}.out`;
  const writer = await scratch.create(file);
  for await (const chunk of chunks) await writer.write(chunk);
  await writer.close();
  return { file, offset: 0, sizeBytes, ownsFile: true };
}
