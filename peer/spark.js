// Real Apache Spark, for the interop tests.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedSpark } from './install.js';

/** Executors that are processes of their own, with one core each. */
export const SEPARATE_EXECUTORS = 'local-cluster[2,1,1024]';

/** These JVMs live for seconds, in which the optimising compiler and G1's threads only cost time. */
const QUICK_JAVA = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC';

/**
 * The environment variables with which `spark-submit` is found, and stays on loopback.
 * @param scratch - A folder for all that Spark writes, which the caller removes.
 */
export function sparkEnvironment(scratch) {
  const { home: installed, python } = installedSpark();
  // A local cluster leaves its executors' files in Spark's own folder, so it gets a copy.
  const home = join(scratch, 'spark');
  mkdirSync(join(home, 'conf'), { recursive: true });
  for (const name of ['bin', 'jars', 'python'])
    symlinkSync(join(installed, name), join(home, name));
  const defaults = ['driver', 'executor'].map(
    (role) => `spark.${role}.defaultJavaOptions ${QUICK_JAVA}\n`,
  );
  writeFileSync(join(home, 'conf/spark-defaults.conf'), defaults.join(''));
  return {
    SPARK_HOME: home,
    SPARK_LOCAL_DIRS: join(home, 'local'),
    SPARK_LOCAL_IP: '127.0.0.1',
    PYSPARK_PYTHON: python,
  };
}
