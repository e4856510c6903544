import type {
  Clock,
  FileWriter,
  LocalJob,
  MapCompletion,
  MapOutput,
  TaskSpec,
  Umbilical,
} from '@howdah/contracts';
import type { RawComparator, WritableCompressionCodec } from '@howdah/io';
import type { TaskContext } from '@howdah/job-api';
import type { Job } from '../job/job.js';
import type { Scratch } from '../launcher/scratch.js';
import type { Access } from '../paths.js';
import type { JobSettings } from '../settings.js';
import type { RecordOrder } from '../sort/cursor.js';
import type { Partitioner } from '../sort/sorted-partitions.js';
import type { TaskReporter } from './reporter.js';

/** What a launcher gives an attempt to run in. */
export interface Attempt {
  /** Its job's files. */
  readonly local: LocalJob;
  /** What it is to do. */
  readonly spec: TaskSpec;
  /** Its line to the TaskTracker. */
  readonly umbilical: Umbilical;
  /** Its private files. */
  readonly scratch: Scratch;
  /** What the job's user can reach. */
  readonly access: Access;
  /** The local path of each file in the distributed cache, where the launcher has local files. */
  readonly cachedFiles?: ReadonlyMap<string, string>;
  /** Its current directory, where the launcher has local files. It holds a link to each cached file. */
  readonly workDirectory?: string;
  /** Takes what it prints, if that is not simply its process's own stderr. */
  readonly log?: (text: string) => void;
  /** For a task that runs alone: gets a map's output, in place of a copy from its TaskTracker. */
  readonly fetch?: (map: MapCompletion) => Promise<MapOutput>;
  /** For a task that runs alone: makes an output file, in place of one that would be committed. */
  readonly createOutput?: (name: string) => Promise<FileWriter>;
  /** Its time. */
  readonly clock: Clock;
  /** Aborted when it is to stop. */
  readonly signal: AbortSignal;
}

/** A running attempt, as each stage of the data path sees it. */
export interface Task extends Attempt {
  /** The user's code. */
  readonly job: Job;
  /** The job's settings. */
  readonly settings: JobSettings;
  /** The order of the job's map output. */
  readonly order: RecordOrder;
  /** Which keys share a call of `reduce`. */
  readonly grouping: RawComparator;
  /** Which reducer gets a key. */
  readonly partitioner: Partitioner;
  /** How map output is packed, if it is. */
  readonly compression?: WritableCompressionCodec;
  /** Its progress and counters. */
  readonly reporter: TaskReporter;
  /** The last argument of the user's functions. */
  readonly context: TaskContext;
}
