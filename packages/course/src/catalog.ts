/**
 * The names of the labs and the experiments. A menu or a help text can list them from here, without
 * loading the code that runs them.
 *
 * @example
 * ```ts
 * import { LABS } from '@howdah/course/catalog';
 *
 * for (const [name, { summary }] of Object.entries(LABS)) console.log(name, summary);
 * ```
 *
 * @packageDocumentation
 */
import type { SchedulerProfile } from '@howdah/conformance';

/** The name of a lab. All but `job` are also names of ports. */
export type LabName = 'job' | 'scheduler' | 'storage' | 'transport';

/** What a lab asks for. The student hands in the file `<name>.ts`. */
export interface Lab {
  /** The task in one line, for the command's help. */
  readonly summary: string;
  /** The scheduling policy whose clauses are checked too. */
  readonly profile?: SchedulerProfile;
  /** The ids of the clauses that may be skipped. Any other skipped clause counts as a failure. */
  readonly mayBeSkipped?: readonly string[];
}

/** The labs, from the easiest to the hardest. */
export const LABS: Readonly<Record<LabName, Lab>> = {
  job: { summary: "group a web site's clicks into visits" },
  scheduler: { summary: "rebuild Hadoop's FIFO scheduler", profile: 'fifo' },
  storage: {
    summary: 'model a disk that can fill up and lose power',
    mayBeSkipped: [28, 29, 30, 44, 46, 47, 49, 50, 51, 52, 53, 54].map(
      (number) => `STORE-${number}`,
    ),
  },
  transport: { summary: 'send frames over TCP, with flow control' },
};

/** The name of an experiment, as `howdah experiment` takes it. */
export type ExperimentName = 'locality' | 'stragglers';

/** What each experiment measures, in one line. */
export const EXPERIMENTS: Readonly<Record<ExperimentName, string>> = {
  locality: 'locality and response time under FIFO, fair sharing, and delay scheduling',
  stragglers: "a job's time when a few nodes are slow, with and without speculation",
};
