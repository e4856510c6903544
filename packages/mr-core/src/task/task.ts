import type {
  Clock,
  FileSplit,
  FileWriter,
  LocalJob,
  MapCompletion,
  MapOutput,
  TaskSpec,
  Umbilical,
} from '@howdah/contracts';
import type { RawComparator, WritableCompressionCodec } from '@howdah/io';
import type { TaskContext } from '@howdah/job-api';
import type { Job, Source } from '../job/job.js';
import type { Scratch } from '../launcher/scratch.js';
import type { Access } from '../access.js';
import type { JobSettings } from '../settings.js';
import type { IFileWriter } from '../sort/ifile.js';
import type { Partitioner, RecordCursor, RecordOrder } from '../sort/records.js';
import type { Sorter } from '../sort/sorter.js';
import type { TaskReporter } from './reporter.js';

/** Everything that a launcher gives to one attempt of a task. */
export interface Attempt {
  /** The job's code and configuration, as the TaskTracker has localized them. */
  readonly local: LocalJob;
  readonly spec: TaskSpec;
  /** Its connection to the TaskTracker. */
  readonly umbilical: Umbilical;
  /** Holds its spills and merges. */
  readonly scratch: Scratch;
  /** The file systems and daemons, as the job's user. */
  readonly access: Access;
  /** The local path of each file in the distributed cache, where the launcher has local files. */
  readonly cachedFiles?: ReadonlyMap<string, string>;
  /** Its current directory, where the launcher has local files. It holds a link to each cached file. */
  readonly workDirectory?: string;
  /** Takes what it prints, if that is not simply its process's own stderr. */
  readonly log?: (text: string) => void;
  /** For a task that runs with no cluster: gets a map's output, in place of a copy from its TaskTracker. */
  readonly fetch?: (map: MapCompletion) => Promise<MapOutput>;
  /** For a task that runs with no cluster: makes an output file, in place of one that would be committed. */
  readonly createOutput?: (name: string) => Promise<FileWriter>;
  readonly clock: Clock;
  /** Aborted when the attempt must stop. */
  readonly signal: AbortSignal;
}

/** A running attempt, as each stage of the data path sees it. */
export interface Task extends Attempt {
  /** The user's code. */
  readonly job: Job;
  readonly settings: JobSettings;
  /** The order of the job's map output. */
  readonly order: RecordOrder;
  /** Which keys share a call of `reduce`. */
  readonly grouping: RawComparator;
  readonly partitioner: Partitioner;
  /** The plain or the fast one, as `howdah.map.sorter` says. */
  readonly sorter: Sorter;
  /** Runs the job's combiner, if it has one, over sorted records. */
  readonly combiner?: (records: RecordCursor, writer: IFileWriter) => Promise<void>;
  /** Compresses spills and map output, if the job asks for that. */
  readonly compression?: WritableCompressionCodec;
  readonly reporter: TaskReporter;
  /** The last argument of the user's functions. */
  readonly context: TaskContext;
}

/** A running attempt of a map task. */
export interface MapTask extends Task {
  readonly split: FileSplit;
  /** The input format and the `map` for the split's file. */
  readonly source: Source;
}
