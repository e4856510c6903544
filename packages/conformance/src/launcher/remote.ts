import type { LocalJob, TaskLauncher, TaskSpec } from '@howdah/contracts';
import type { LauncherFactory } from '@howdah/launcher-process';
import { startAttempt } from './attempts.js';
import { launcherOptions, type KnownCluster } from './options.js';

/** A TaskTracker in a second process, which a clause can kill. */
export interface RemoteTracker {
  /** Calls the factory. */
  open(directory: string, cluster: KnownCluster): void;
  /** Runs an attempt, with an umbilical that allows everything. */
  run(job: LocalJob, task: TaskSpec): Promise<void>;
  close(): Promise<void>;
  /** The timers, sockets and children that keep the process alive, and did not before `open`. */
  addedResources(): string[];
}

/** What this port's clauses do in a second process. */
export function serve(factory: LauncherFactory): RemoteTracker {
  let launcher: TaskLauncher;
  let resting: string[] = [];
  return {
    open(directory, cluster) {
      // Node makes a stream when it is first used, and the stream then counts as a resource.
      void [process.stdout, process.stderr];
      resting = process.getActiveResourcesInfo();
      launcher = factory(launcherOptions(directory, cluster));
    },
    run: (job, task) => startAttempt(launcher, job, task).ended,
    close: () => launcher.close(),
    addedResources() {
      const added = process.getActiveResourcesInfo();
      for (const name of resting) if (added.includes(name)) added.splice(added.indexOf(name), 1);
      return added;
    },
  };
}
