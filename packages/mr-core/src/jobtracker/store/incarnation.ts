import {
  baseName,
  childPath,
  compareJobIds,
  jobId,
  type FileStatus,
  type FileSystem,
  type JobId,
} from '@howdah/contracts';

const MINUTE_MS = 60_000;
const MARKER = /^life_v1_(\d+)_(\d+)$/;

/**
 * One run of the JobTracker, from a start to a stop or a crash. Job ids contain its minute, attempt
 * ids depend on its number, and no other incarnation has either. Both are stored in the name of an
 * empty folder: a crash cannot leave that half written, and it needs no DataNode.
 */
export class Incarnation {
  /** How many incarnations there have been, this one included. */
  readonly number: number;
  private readonly minute: number;
  private readonly oldMarkers: readonly string[];
  private jobCount = 0;

  /** @param entries - What is in `folder`. */
  constructor(
    private readonly folder: string,
    entries: readonly FileStatus[],
    nowMs: number,
  ) {
    this.oldMarkers = entries.map(({ path }) => path).filter((path) => MARKER.test(baseName(path)));
    const highest = (part: number): number =>
      Math.max(0, ...this.oldMarkers.map((path) => Number(MARKER.exec(baseName(path))?.[part])));
    this.number = highest(1) + 1;
    this.minute = Math.max(Math.floor(nowMs / MINUTE_MS), highest(2) + 1);
  }

  /** Stores this incarnation. That must be done before any of its ids is used. */
  async record(fileSystem: FileSystem): Promise<void> {
    await fileSystem.mkdirs(childPath(this.folder, `life_v1_${this.number}_${this.minute}`));
    for (const marker of this.oldMarkers) await fileSystem.delete(marker);
  }

  /** An id that no job has had. */
  newJobId(): JobId {
    return jobId(this.minute * MINUTE_MS, ++this.jobCount);
  }

  /** Whether this incarnation or an earlier one may have given out `id`. */
  mayHaveIssued(id: JobId): boolean {
    return compareJobIds(id, jobId(this.minute * MINUTE_MS, this.jobCount)) <= 0;
  }
}
