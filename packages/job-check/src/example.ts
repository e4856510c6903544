import { baseName } from '@howdah/contracts';
import { showRecord } from '@howdah/mr-core/engine';
import type { Check, Evidence } from './check-types.js';
import { excerpt, excerptsOf } from './lines.js';
import type { Example, ExampleRun } from './report.js';
import type { Stage } from './subject.js';

/** What a report shows of two runs that differ: their records, how each ran, and the lines that only it has. */
export function exampleOf(check: Check, evidence: Evidence, stage: Stage): Example {
  const outputs = excerptsOf(evidence.difference);
  const sideOf = (side: 0 | 1): ExampleRun => {
    const { variation, observed, failure } = evidence.runs[side];
    const hasSeveral = (variation.reducers ?? stage.reducers) > 1;
    const calls = excerpt(observed.calls, ({ words, reducer }) =>
      hasSeveral ? `${words}, at reducer ${reducer}` : words,
    );
    return {
      how:
        check.describe(variation, evidence, stage) +
        (evidence.isInMaps ? "; the map's output" : ''),
      calls: calls.count > 0 ? calls : undefined,
      output: outputs[side],
      failure,
    };
  };
  const runs = [sideOf(0), sideOf(1)] as const;
  if (evidence.input.smallerSplits) return { runs };
  const records = excerpt(evidence.input.records, ({ origin, offset, raw }) => ({
    place: `${baseName(origin.split.file.path)}, offset ${offset}`,
    text: showRecord(raw),
  }));
  return { records, runs };
}
