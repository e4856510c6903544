import type { TaskLauncher } from '@howdah/contracts';
import { inProcessLauncher, type InProcessOptions } from '@howdah/mr-core';
import type { OutputListener } from './task-logs.js';
import { TrackerFolder } from './tracker-folder.js';

/** The options of {@link inProcessDiskLauncher}. */
export interface InProcessDiskOptions extends Pick<
  InProcessOptions,
  'clock' | 'connect' | 'loader'
> {
  /** A folder of its own. */
  readonly directory: string;
  /** Takes what is written to attempts' logs. */
  readonly onOutput?: OutputListener;
}

/**
 * The in-process launcher with local files: scratch space, a working folder, the distributed cache
 * and logs. The process has one current directory and one stderr, and those stay as they are.
 */
export function inProcessDiskLauncher(options: InProcessDiskOptions): TaskLauncher {
  const { directory, connect, onOutput } = options;
  const folder = new TrackerFolder(directory, ({ user, conf }) => connect(user, conf), onOutput);
  const launcher = inProcessLauncher({
    ...options,
    scratch: (attempt) => folder.createScratch(attempt),
    localize: ({ local, spec, signal }, scratch, run) =>
      folder.withLog(local, spec.attempt, async (log) =>
        run({
          cachedFiles: await folder.furnish(local, scratch, signal),
          workDirectory: scratch.workDirectory,
          log: (text) => log.write(text),
        }),
      ),
  });
  return {
    ...launcher,
    taskLog: (attempt) => folder.taskLog(attempt),
    releaseJob: (job) => launcher.releaseJob(job).finally(() => folder.releaseJob(job)),
    close: () => launcher.close().finally(() => folder.close()),
  };
}
