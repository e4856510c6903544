import { conform, readSavedFailure, type ClauseResult, type PortName } from '@howdah/conformance';
import { HowdahError } from '@howdah/contracts';
import { interruptibly } from '../interrupts.js';
import { emptyJunitFile, print, writeJunitFile } from './output.js';
import {
  explain,
  reportOf,
  rowOf,
  soakSummaryOf,
  summaryOf,
  type ReportOptions,
} from './report.js';

/** The options of `howdah conform`. */
export interface ConformFlags extends ReportOptions {
  readonly only?: string;
  /** In seconds. */
  readonly soak?: number;
  readonly replay?: string;
  readonly failures: string;
  readonly json?: boolean;
  readonly junit?: string;
}

/** Runs `howdah conform`. */
export async function runConform(
  port: PortName,
  module: string,
  flags: ConformFlags,
): Promise<void> {
  const { profile, only, timeout, soak, replay, failures, json, junit } = flags;
  await emptyJunitFile(junit);
  const { seed } = replay === undefined ? flags : await readSavedFailure(replay);
  const onResult = json
    ? undefined
    : (result: ClauseResult): void => print(rowOf(result, flags.strict));
  const deadlineMs = timeout && timeout * 1000;
  const extras = { soakMs: soak && soak * 1000, replay, failuresFolder: failures };
  const results = await interruptibly((signal) =>
    conform({ port, module, seed, profile, only, deadlineMs, onResult, signal, ...extras }),
  );

  const report = reportOf(port, module, { ...flags, seed }, results);
  await writeJunitFile(junit, report);
  if (json) {
    process.stdout.write(`${JSON.stringify(report)}\n`);
  } else {
    if (soak !== undefined) print(`\n${soakSummaryOf(report)}`);
    for (const row of report.clauses) if (row.status === 'failed') print(`\n${explain(row, seed)}`);
    print(`\n${summaryOf(report)}`);
  }
  if (!report.conforms) {
    throw new HowdahError('INVALID_ARGUMENT', `${module} does not conform to the ${port}'s spec.`);
  }
}
