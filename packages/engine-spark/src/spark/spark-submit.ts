import { access, constants } from 'node:fs/promises';
import { delimiter } from 'node:path';
import { HowdahError, readSettings, type Configuration } from '@howdah/contracts';
import { locateLocalPath } from '@howdah/fs-local';
import { jobControlSettings } from '@howdah/mr-core/keys';

/** Spark's own default. It also counts failures that are not the job's, such as a lost executor. */
const MIN_FAILURES = 4;

/**
 * The user's `spark-submit`: that of `SPARK_HOME`, or else the first on the PATH.
 * @throws `NOT_FOUND`
 */
export async function findSparkSubmit({ SPARK_HOME, PATH }: NodeJS.ProcessEnv): Promise<string> {
  const folders = SPARK_HOME ? [`${SPARK_HOME}/bin`] : (PATH ?? '').split(delimiter);
  for (const folder of folders.filter(Boolean)) {
    const program = locateLocalPath(`${folder}/spark-submit`);
    const canRun = await access(program, constants.X_OK).then(
      () => true,
      () => false,
    );
    if (canRun) return program;
  }
  const problem = SPARK_HOME
    ? `SPARK_HOME is ${SPARK_HOME}, which has no bin/spark-submit.`
    : 'There is no spark-submit on the PATH.';
  const remedy = 'Install Apache Spark, and set SPARK_HOME to its folder.';
  throw new HowdahError('NOT_FOUND', `${problem} ${remedy}`);
}

/** Whether all of Spark runs on this machine. */
export function isLocal(master: string): boolean {
  return /^local(-cluster)?(\[|$)/.test(master);
}

/** The options of `spark-submit` for a job with this configuration. */
export function submitOptions(master: string, conf: Configuration): string[] {
  const { mapMaxAttempts, reduceMaxAttempts } = readSettings(jobControlSettings, conf);
  const maxFailures = Math.max(MIN_FAILURES, mapMaxAttempts, reduceMaxAttempts);
  const properties = {
    'spark.app.name': 'Howdah',
    'spark.task.maxFailures': String(maxFailures),
    'spark.ui.showConsoleProgress': 'false',
    // Spark's ports have no authentication, and a master on this machine needs none of them on the network.
    ...(isLocal(master) && { 'spark.driver.host': '127.0.0.1', 'spark.ui.enabled': 'false' }),
    ...Object.fromEntries(Object.entries(conf).filter(([key]) => key.startsWith('spark.'))),
  };
  // `local[N]` never tries a task again, whatever the property says, but `local[N,F]` does.
  const retrying = master.replace(
    /^local(?:\[(\d+|\*)\])?$/,
    (_, threads: string = '1') => `local[${threads},${properties['spark.task.maxFailures']}]`,
  );
  return [
    `--master=${retrying}`,
    '--deploy-mode=client',
    ...Object.entries(properties).flatMap(([key, value]) => ['--conf', `${key}=${value}`]),
  ];
}
