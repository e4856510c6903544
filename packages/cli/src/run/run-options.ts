import type { JobOptions } from './job-options.js';
import type { SubmitOptions } from './submit-options.js';

/** The options of `howdah run`. */
export interface RunOptions extends JobOptions, SubmitOptions {
  readonly reducers?: number;
  readonly engine?: 'howdah' | 'spark';
  /** Spark's master URL, such as `spark://host:7077`. */
  readonly master?: string;
}
