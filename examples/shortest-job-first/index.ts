import {
  readSettings,
  settingTypes,
  type Decision,
  type JobView,
  type Scheduler,
  type SchedulerOptions,
} from '@howdah/contracts';

const settings = {
  agingMs: {
    keys: ['sjf.aging.ms'],
    type: settingTypes.integer(1),
    default: 1000,
    description:
      'A job that has waited this long counts as one task shorter, so that none starves.',
  },
} as const;

/** Gives each free slot to the job with the fewest tasks left. */
export default function shortestJobFirst({ conf = {} }: SchedulerOptions = {}): Scheduler {
  const { agingMs } = readSettings(settings, conf);
  return {
    assign({ nowMs, tracker, jobs }) {
      const cost = (job: JobView): number => tasksLeft(job) - (nowMs - job.submittedMs) / agingMs;
      const shortestFirst = jobs.toSorted((a, b) => cost(a) - cost(b));
      const decisions: Decision[] = [];
      for (const type of ['map', 'reduce'] as const) {
        let { free } = tracker.slots[type];
        for (const job of shortestFirst) {
          const { slotsEach } = job.tasks[type];
          if (slotsEach > tracker.slots[type].total) continue;
          for (const { task } of job.candidates(type)) {
            // A task that does not fit keeps the free slots, or smaller ones would take them for ever.
            free -= slotsEach;
            if (free < 0) break;
            decisions.push({
              action: 'launch',
              task,
              reason: `its job has ${tasksLeft(job)} tasks left`,
            });
          }
        }
      }
      return decisions;
    },
  };
}
shortestJobFirst.settings = settings;

function tasksLeft({ tasks: { map, reduce } }: JobView): number {
  return map.total - map.finished + reduce.total - reduce.finished;
}
