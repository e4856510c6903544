/* Scripts in the places of map and reduce: Hadoop's `PipeMapRunner` and `PipeReducer`. */
import type { LineBatch } from '@howdah/io';
import type { MapRunner, ReduceRunner } from '@howdah/job-api';
import { groupsAsLines, LineCutter, linesOf, recordsAsLines, type Piece } from './lines.js';
import { partitionedPairs } from './script-partitioner.js';
import type { Script } from './scripts/script.js';
import type { StreamingSettings } from './settings.js';
import type { Span } from './span.js';

/** The scripts of a map task. With no mapper, lines pass as through `cat`. */
export interface MapScripts {
  /** Turns input lines into output lines. */
  readonly mapper?: Script;
  /** Gives each of those its partition. */
  readonly partitioner?: Script;
}

/**
 * A map that runs the task's scripts once, over all of its records.
 *
 * ```text
 * records -> lines -> mapper -> lines -> (partitioner) -> pairs
 * ```
 */
export function pipeMapper(
  { mapper, partitioner }: MapScripts,
  ignoresKey: boolean,
  settings: StreamingSettings,
): MapRunner<Uint8Array | number, Uint8Array, Span, Span> {
  const cutter = new LineCutter(settings.mapOutputSeparator, settings.mapKeyFields);
  return {
    async *run(batches, context) {
      const input = recordsAsLines(batches, ignoresKey ? undefined : settings.mapInputSeparator);
      const mapped = mapper ? mapper.run(input, context) : unchanged(input);
      if (partitioner) yield* partitionedPairs(mapped, cutter, partitioner, context);
      else for await (const lines of mapped) yield cutter.pairs(lines);
    },
  };
}

/** A reducer gets one sorted line for each value, and finds for itself where the key changes. */
export function pipeReducer(
  reducer: Script,
  settings: StreamingSettings,
): ReduceRunner<Span, Span, Span, Span> {
  const cutter = new LineCutter(settings.reduceOutputSeparator, settings.reduceKeyFields);
  return {
    async *run(groups, context) {
      const input = groupsAsLines(groups, settings.reduceInputSeparator);
      for await (const lines of reducer.run(input, context)) yield cutter.pairs(lines);
    },
  };
}

function unchanged(input: AsyncIterable<Piece>): AsyncIterable<LineBatch> {
  async function* chunks(): AsyncGenerator<Uint8Array, void> {
    for await (const { bytes } of input) yield bytes;
  }
  return linesOf(chunks());
}
