import {
  HowdahError,
  jobOf,
  type AttemptId,
  type MapOutput,
  type TaskLauncher,
} from '@howdah/contracts';
import { readAll } from '@howdah/io';
import { implement, type Service, type Stub } from '@howdah/rpc';
import { TaskLogProtocol } from '../admin-protocol.js';
import { ShuffleProtocol, type InterTrackerProtocol } from '../protocols.js';
import type { LocalWork } from './local-work.js';

/** A whole log may not fit in one message. */
const LOG_PIECE_LENGTH = 64 * 1024;
/** A reduce can take this much from each copier without having made room for it. */
const SMALL_OUTPUT_BYTES = 16 * 1024;

/** The options of {@link trackerServices}. */
export interface TrackerServiceOptions {
  /** The user who runs the cluster, and may read any job's data. */
  readonly owner: string;
  /** Holds the map output and the logs. */
  readonly launcher: TaskLauncher;
  /** Gives the user of each job that has run here. */
  readonly work: LocalWork;
  /** Decides who may read a job's logs. */
  readonly jobTracker: Stub<typeof InterTrackerProtocol>;
}

/** What a TaskTracker serves: map output to reduces, and logs to people. */
export function trackerServices({
  owner,
  launcher,
  work,
  jobTracker,
}: TrackerServiceOptions): Service[] {
  function mapOutputFor(user: string, attempt: AttemptId, partition: number): Promise<MapOutput> {
    if (user !== owner && user !== work.userOf(jobOf(attempt))) {
      throw new HowdahError(
        'PERMISSION_DENIED',
        `${attempt} does not belong to a job that ${user} is running on this TaskTracker.`,
      );
    }
    return launcher.mapOutput(attempt, partition);
  }

  const shuffle = implement(ShuffleProtocol, {
    async mapOutputSize({ attempt, partition }, { user }) {
      const { sizeBytes, chunks } = await mapOutputFor(user, attempt, partition);
      return sizeBytes > SMALL_OUTPUT_BYTES
        ? { sizeBytes }
        : { sizeBytes, data: await readAll(chunks) };
    },
    async mapOutput({ attempt, partition }, channel, { user }) {
      const { chunks } = await mapOutputFor(user, attempt, partition);
      for await (const data of chunks) await channel.send({ data });
    },
  });
  const logs = implement(TaskLogProtocol, {
    async getTaskLog({ attempt }, channel, { user }) {
      if (user !== owner) await jobTracker.checkAccess({ job: jobOf(attempt), user });
      const text = await launcher.taskLog?.(attempt);
      if (text === undefined) return;
      for (let start = 0; start <= text.length; start += LOG_PIECE_LENGTH)
        await channel.send(text.slice(start, start + LOG_PIECE_LENGTH));
    },
  });
  return [shuffle, logs];
}
