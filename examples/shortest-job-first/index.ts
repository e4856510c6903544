import type { Decision, JobView, Scheduler } from '@howdah/contracts';

/** A job that has waited this long counts as one task shorter, so that a long one never starves. */
const AGING_MS = 1000;

/** Gives each free slot to the job with the fewest tasks left. */
export default function shortestJobFirst(): Scheduler {
  return {
    assign({ nowMs, tracker, jobs }) {
      const cost = (job: JobView): number => tasksLeft(job) - (nowMs - job.submittedMs) / AGING_MS;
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

function tasksLeft({ tasks: { map, reduce } }: JobView): number {
  return map.total - map.finished + reduce.total - reduce.finished;
}
