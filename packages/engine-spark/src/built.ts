/* The relative path of each built file is the same from `src` and from `dist`. */

/** The script that `spark-submit` runs. */
export const DRIVER_SCRIPT: URL = new URL('../dist/spark/driver.py', import.meta.url);

/** The program that each of Spark's tasks starts. */
export const TRACKER_PROGRAM: URL = new URL('../dist/spark/tracker.js', import.meta.url);

/** The program of the task process that it starts in turn. */
export const TASK_PROGRAM: URL = new URL('../dist/spark/task.js', import.meta.url);
