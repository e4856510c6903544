import { schedulerSettings } from '@howdah/cluster';
import type { ClusterFolder, Plan } from '../folder/cluster-folder.js';
import {
  checkFilesAreRead,
  chosenScheduler,
  openScheduler,
  withAbsoluteFiles,
} from '../schedulers/open-scheduler.js';
import { without } from '../settings.js';
import type { ClusterShape } from './replan.js';

/**
 * What a cluster is to remember of its scheduler: the choice in one place, however it was made, and
 * files by paths that a daemon can follow.
 * @throws `INVALID_ARGUMENT`
 */
export function schedulerShape({ scheduler, conf = {} }: ClusterShape): ClusterShape {
  return {
    scheduler: chosenScheduler(scheduler, conf),
    conf: withAbsoluteFiles(without(conf, schedulerSettings.scheduler.keys)),
  };
}

/**
 * Reads the scheduler's file as the JobTracker will, so that a fault shows before any daemon starts.
 * @throws `INVALID_ARGUMENT`, `NOT_FOUND`
 */
export async function checkScheduler(
  folder: ClusterFolder,
  plan: Plan,
  { conf = {} }: ClusterShape,
): Promise<void> {
  checkFilesAreRead(plan.scheduler, conf);
  if (plan.scheduler !== 'fair' && plan.scheduler !== 'capacity') return;
  await openScheduler(plan.scheduler, plan.conf, folder.path);
}
