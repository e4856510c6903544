import { BundledJob, checkAgainstCluster, DeclaredKeys, type JobRequest } from '@howdah/cluster';
import { HowdahError } from '@howdah/contracts';
import type { SparkOptions } from '@howdah/engine-spark';
import type { JobResult } from '@howdah/mr-core';
import { checkClusterKeys, checkGivenKeys, withConfiguredPaths } from '@howdah/mr-core/keys';
import { acceptingFiles, printOutput, type JobSource } from './job-files.js';

export type { SparkOptions };

/** One Spark application, which starts with its first job and then serves any number. */
export interface SparkSession {
  /**
   * Runs a job file, and resolves once its output is complete. Paths with no scheme are local files.
   * @throws `JOB_FAILED`, `JOB_KILLED`, or the reason why it could not be submitted.
   */
  runJob(request: JobRequest<JobSource>): Promise<JobResult>;
  /** Kills the jobs that are running, and stops Spark. */
  close(): Promise<void>;
}

/**
 * Opens a session that runs jobs on Apache Spark, through the user's `spark-submit`.
 *
 * @example
 * ```ts
 * const spark = await openSpark({ master: 'spark://master:7077' });
 * await spark.runJob({ job: './wordcount.ts', input: 'books', output: 'counts' });
 * await spark.close();
 * ```
 *
 * @throws `NOT_FOUND` if there is no `spark-submit`.
 * @see [Spark](manual:spark)
 */
export async function openSpark(options: SparkOptions): Promise<SparkSession> {
  checkGivenKeys(options.conf ?? {});
  checkClusterKeys(options.conf ?? {});
  const { openSparkEngine } = await import('@howdah/engine-spark');
  const engine = await openSparkEngine({ ...options, onOutput: options.onOutput ?? printOutput });
  const runJob = acceptingFiles({
    runJob({ job, ...request }, spaceFor) {
      // Spark runs none of Howdah's daemons.
      checkAgainstCluster(
        { ...options.conf, ...request.conf },
        {},
        new DeclaredKeys(),
        request.onTrouble,
      );
      if (job instanceof BundledJob) {
        return engine.runJob({ ...withConfiguredPaths(request, 'file'), job }, spaceFor);
      }
      const problem = 'A job that is given as an object cannot be sent to Spark.';
      throw new HowdahError('UNSUPPORTED', `${problem} Put it in a file, and give the path.`);
    },
  });
  return { runJob, close: engine.close };
}
