/**
 * Runs a Howdah job on Apache Spark. Spark takes the place of the JobTracker and the TaskTrackers:
 * it places tasks, moves map output and tries again. Each of its tasks is an ordinary attempt in a
 * Node process, so the part files are those of any other Howdah cluster.
 *
 * ```text
 * this process               spark-submit          each task of an executor
 * JobClient
 *   SparkJob ------ jobs ->  spark-driver.py --->  Python <-map output-> tracker -> task process
 *        ^----------------- progress, logs and local files -----------------'
 * ```
 *
 * @example
 * ```ts
 * import { BundledJob } from '@howdah/cluster';
 * import { openSparkEngine } from '@howdah/engine-spark';
 * import { bundleJob } from '@howdah/loader';
 *
 * const spark = await openSparkEngine({ master: 'spark://master:7077' });
 * const job = new BundledJob('wordcount', await bundleJob('./wordcount.ts'));
 * await spark.runJob({ job, input: 'books', output: 'counts' });
 * await spark.close();
 * ```
 *
 * @see [Running a job on Spark](manual:spark)
 * @packageDocumentation
 */
export { openSparkEngine, type SparkEngine, type SparkOptions } from './engine.js';
export { checkSupported } from './unsupported.js';
export { sparkSettings } from './settings.js';
