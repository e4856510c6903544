import { resolve } from 'node:path';
import {
  required,
  type AttemptId,
  type Clock,
  type LocalJob,
  type TaskLauncher,
  type TaskType,
} from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { removeTree } from '@howdah/fs-local';
import { TrackerFolder, type DiskScratch, type OutputListener } from '@howdah/launcher-process';
import { AttemptSpaces, type Access, type Attempt, type Connect } from '@howdah/mr-core';
import { readJobSettings } from '@howdah/mr-core/keys';
import { residentBytesOf } from '@howdah/processes';
import { JOB_FOLDER, readLaunch } from '../launch.js';
import type { JavaRuntime } from '../runtime/jvm-options.js';
import { isPresent, prepareRuntime } from '../runtime/runtime.js';
import { JavaAttempt } from './java-attempt.js';
import { jvmSpecOf } from './jvm-spec.js';
import { removeLeftovers } from './leftovers.js';
import { plainPathTo } from './plain-path.js';
import type { TaskJvm } from './task-jvm.js';
import { TaskJvms, type JvmRequest } from './task-jvms.js';
import { linksTo } from './work-folder.js';

/** The options of {@link jvmLauncher}. */
export interface JvmLauncherOptions {
  /** A folder of its own. */
  readonly directory: string;
  readonly clock: Clock;
  /** Reaches the cluster as a job's user. */
  readonly connect: Connect;
  /** Issues the credentials file with which a JVM acts as that user, on the HDFS at that `host:port`. */
  readonly tokenFileOf?: (user: string, hdfs: string) => Promise<Uint8Array>;
  /** Takes what is written to attempts' logs. */
  readonly onOutput?: OutputListener;
  /** For a cluster with one user: JVMs that serve all its nodes and jobs. The caller closes them. */
  readonly sharedJvms?: TaskJvms;
}

/** An attempt, with its local files. */
type LocalAttempt = Attempt &
  Required<Pick<Attempt, 'cachedFiles' | 'log'>> & { scratch: DiskScratch };

/**
 * Runs the attempts of Java jobs, in JVMs that it reuses. Give it to `withJavaJobs`, since it runs no
 * other job.
 *
 * @see [Java jobs](manual:java)
 */
export async function jvmLauncher(options: JvmLauncherOptions): Promise<TaskLauncher> {
  const { directory, clock, connect, tokenFileOf, onOutput, sharedJvms } = options;
  const accessOf = ({ user, conf, logins }: LocalJob): Access => connect(user, conf, logins);
  const plain = await plainPathTo(resolve(directory));
  const folder = new TrackerFolder(plain.path, accessOf, onOutput);
  const spaces = new AttemptSpaces((attempt) => folder.createScratch(attempt));
  const jvmFolder = resolve(directory, 'jvms');
  await removeTree(jvmFolder);
  const jvms = sharedJvms ?? new TaskJvms(jvmFolder);
  const busy = new Map<AttemptId, TaskJvm>();
  let ownRuntime: Promise<JavaRuntime> | undefined;

  /** The driver's, unless that was on another machine. */
  async function runtimeFor(drivers: JavaRuntime): Promise<JavaRuntime> {
    if (isPresent(drivers)) return drivers;
    return (ownRuntime ??= prepareRuntime().finally(() => (ownRuntime = undefined)));
  }

  async function requestFor({ id, user, conf }: LocalJob, type: TaskType): Promise<JvmRequest> {
    const { runtime, hdfsAddress } = readLaunch(conf);
    const spec = jvmSpecOf(await runtimeFor(runtime), conf, type);
    const tokenFile =
      hdfsAddress === undefined ? undefined : await tokenFileOf?.(user, hdfsAddress);
    const login = tokenFile && { user, tokenFile };
    return { spec, login, job: sharedJvms ? undefined : id };
  }

  async function runInJvm(local: LocalAttempt, work: JavaAttempt, jvm: TaskJvm): Promise<void> {
    const { cachedFiles, log, signal } = local;
    const { callerDirectory } = work.launch;
    const callers = callerDirectory === undefined ? [] : await linksTo(callerDirectory);
    await jvm.work.reset(new Map([...callers, ...cachedFiles]));
    const order = work.order(required(cachedFiles.get(JOB_FOLDER), "a Java job's folder"));
    await jvm.execute({ order, handle: (message) => work.handle(message), log, signal });
  }

  async function run(attempt: LocalAttempt): Promise<void> {
    const { local: job, spec, access } = attempt;
    const launch = readLaunch(job.conf);
    const work = new JavaAttempt(attempt, launch);
    if (spec.type === 'map' && !launch.hasInput) return work.finish();
    const request = await requestFor(job, spec.type);
    if (spec.type === 'reduce' && launch.hasInput) {
      // If none of the job's maps has run here, a JVM starts while this one copies.
      jvms.startSpares(request, 1);
      await work.shuffle();
    }
    const jvm = await jvms.take(request);
    busy.set(spec.attempt, jvm);
    try {
      await runInJvm(attempt, work, jvm);
    } catch (error) {
      await jvms.end(jvm);
      if (launch.commitsToJobTracker)
        await removeLeftovers(access, job, spec.attempt).catch(ignore);
      throw error;
    } finally {
      busy.delete(spec.attempt);
    }
    await jvms.giveBack(jvm, readJobSettings(job.conf).tasksPerProcess);
    await work.finish();
  }

  return {
    isIsolated: true,
    run: (local, spec, umbilical, signal) =>
      spaces.use(spec, (scratch) =>
        folder.withLog(local, spec.attempt, async (taskLog) => {
          const cachedFiles = await folder.furnish(local, scratch, signal);
          const access = accessOf(local);
          const log = (text: string): void => taskLog.write(text);
          const attempt = { local, spec, umbilical, scratch, access, clock, signal };
          await run({ ...attempt, cachedFiles, log }).finally(() => access.close());
        }),
      ),
    mapOutput: (attempt, partition) => spaces.mapOutput(attempt, partition),
    taskLog: (attempt) => folder.taskLog(attempt),
    memoryUse: async () => residentBytesOf(busy),
    async releaseJob(job) {
      await jvms.releaseJob(job);
      await Promise.all([spaces.release(job), folder.releaseJob(job)]);
    },
    async close() {
      const closing = [spaces.release(), ...(sharedJvms ? [] : [jvms.close()])];
      await Promise.all(closing)
        .finally(() => folder.close())
        .finally(plain.remove);
    },
  };
}
