import type { Locality } from './scheduler.js';
import type { AttemptId, AttemptState, JobId, JobState } from './tasks.js';

/** What the JobTracker, the TaskTrackers and their tasks report. */
export type MapReduceEvent =
  | {
      readonly type: 'tasktracker.joined';
      readonly host: string;
      readonly rack: string;
      readonly mapSlots: number;
      readonly reduceSlots: number;
    }
  | { readonly type: 'tasktracker.trouble'; readonly reason: string }
  | {
      readonly type: 'job.submitted';
      readonly job: JobId;
      readonly name: string;
      readonly user: string;
      readonly maps: number;
      readonly reduces: number;
    }
  | {
      readonly type: 'job.state';
      readonly job: JobId;
      readonly state: JobState;
      readonly reason: string;
    }
  | {
      readonly type: 'attempt.assigned';
      readonly attempt: AttemptId;
      readonly host: string;
      readonly locality: Locality;
      readonly reason: string;
    }
  | { readonly type: 'attempt.started'; readonly attempt: AttemptId }
  | { readonly type: 'attempt.commit-granted'; readonly attempt: AttemptId }
  | {
      readonly type: 'attempt.ended';
      readonly attempt: AttemptId;
      readonly state: AttemptState;
      readonly diagnostics?: string;
    }
  | (TaskEvent & { readonly attempt: AttemptId });

/** The four merges of the data path: one on the map side, and the reduce side's three. */
export type MergeKind = 'spills' | 'memory-to-memory' | 'memory-to-disk' | 'disk-to-disk';

/** What an attempt reports from inside the data path. */
export type TaskEvent =
  | {
      readonly type: 'map.spilled';
      readonly spill: number;
      readonly records: number;
      readonly sizeBytes: number;
    }
  | { readonly type: 'map.line-skipped'; readonly path: string; readonly offset: number }
  | {
      readonly type: 'shuffle.copied';
      readonly from: AttemptId;
      readonly sizeBytes: number;
      readonly to: 'memory' | 'disk';
    }
  | {
      readonly type: 'segments.merged';
      readonly kind: MergeKind;
      readonly segments: number;
      readonly sizeBytes: number;
    };
