import {
  baseName,
  childPath,
  type FileStatus,
  type FileSystem,
  type JobId,
} from '@howdah/contracts';
import { compareJobIds, jobId } from '../../ids.js';
import { moveOnce } from './files.js';

const MINUTE_MS = 60_000;
const MARKER = /^life_v1_(\d+)_(\d+)$/;

/**
 * One life of the JobTracker. Job ids hold its minute and attempt ids follow from its number, and
 * no other life has either. Both are kept in the name of one empty folder, which takes a single
 * step to change and no DataNode to read.
 */
export class Life {
  /** How many lives there have been, this one included. */
  readonly number: number;
  private readonly minute: number;
  private readonly lastMarker?: string;
  private jobCount = 0;

  /** @param entries - What is in `folder`. */
  constructor(
    private readonly folder: string,
    entries: readonly FileStatus[],
    nowMs: number,
  ) {
    this.lastMarker = entries.map(({ path }) => path).find((path) => MARKER.test(baseName(path)));
    const [, number = 0, minute = -1] = MARKER.exec(baseName(this.lastMarker ?? '')) ?? [];
    this.number = Number(number) + 1;
    this.minute = Math.max(Math.floor(nowMs / MINUTE_MS), Number(minute) + 1);
  }

  /** Records this life. That must be done before any of its ids is used. */
  claim(fileSystem: FileSystem): Promise<void> {
    const marker = childPath(this.folder, `life_v1_${this.number}_${this.minute}`);
    return this.lastMarker
      ? moveOnce(fileSystem, this.lastMarker, marker)
      : fileSystem.mkdirs(marker);
  }

  /** An id that no job has had. */
  newJobId(): JobId {
    return jobId(this.minute * MINUTE_MS, ++this.jobCount);
  }

  /** Whether this life or an earlier one may have given out `id`. */
  mayHaveIssued(id: JobId): boolean {
    return compareJobIds(id, jobId(this.minute * MINUTE_MS, this.jobCount)) <= 0;
  }
}
