/** The least that is sound: the job with the fewest tasks left goes first, and the earlier on a tie. */
export function shortestJobFirst() {
  const left = ({ tasks: { map, reduce } }) =>
    map.total - map.finished + (reduce.total - reduce.finished);
  return {
    assign(view) {
      const jobs = view.jobs.toSorted((a, b) => left(a) - left(b));
      const decisions = [];
      for (const type of ['map', 'reduce']) {
        let { free } = view.tracker.slots[type];
        for (const job of jobs) {
          const { slotsEach } = job.tasks[type];
          for (const { task } of job.candidates(type)) {
            if (free < slotsEach) break;
            free -= slotsEach;
            decisions.push({ action: 'launch', task, reason: `${left(job)} tasks are left` });
          }
        }
      }
      return decisions;
    },
  };
}
