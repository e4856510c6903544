/**
 * Runs a Howdah job on Apache Spark. Spark takes the place of the JobTracker and the TaskTrackers:
 * it places tasks, moves map output and tries again. Each of its tasks is an ordinary attempt in a
 * Node process, so the part files are those of any other Howdah cluster.
 *
 * ```text
 * this process               spark-submit          each task of an executor
 * JobClient
 *   SparkJobTracker -jobs->  spark-driver.py --->  Python <-map output-> tracker -> task process
 *        ^----------------- progress, logs and local files -----------------'
 * ```
 *
 * @example
 * ```ts
 * const spark = await openSparkEngine({ master: 'spark://master:7077' });
 * const job = new BundledJob('wordcount', await bundleJob('./wordcount.ts'));
 * await spark.runJob({ job, input: 'books', output: 'counts' });
 * await spark.close();
 * ```
 *
 * @packageDocumentation
 */
export * from './engine.js';
export { checkSupported } from './refusals.js';
export { sparkSettings } from './settings.js';
