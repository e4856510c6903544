import type { SchedulerProfile } from '@howdah/conformance';

/** What a lab asks for. The student's work is the file `<name>.ts`. */
export interface Lab {
  /** One line for the command's help. */
  readonly summary: string;
  /** A policy that a scheduler is held to as well. */
  readonly profile?: SchedulerProfile;
  /** The clauses that may be skipped. Skipping any other is a way round the work, and fails. */
  readonly mayBeSkipped?: readonly string[];
}

/** The name of a lab. All but `job` are ports. */
export type LabName = 'job' | 'scheduler' | 'storage' | 'transport';

/** The labs, from the easiest to the hardest. */
export const LABS: Readonly<Record<LabName, Lab>> = {
  job: { summary: "cut a web site's clicks into visits" },
  scheduler: { summary: "rebuild Hadoop's FIFO scheduler", profile: 'fifo' },
  storage: {
    summary: 'model a disk that can fill up and lose power',
    mayBeSkipped: ['STORE-28', 'STORE-29', 'STORE-30'],
  },
  transport: { summary: 'carry frames over TCP, with flow control' },
};

/** The root of the package `howdah`, which holds `labs`, `docs` and the command's own `dist`. */
export const PACKAGE_ROOT = new URL('../', import.meta.url);
