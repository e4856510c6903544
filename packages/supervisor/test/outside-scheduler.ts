/** A scheduler that is not Howdah's. Its reasons show the keys and the file that it was given. */
export const OUTSIDE_SCHEDULER = `
import { readSettings, settingTypes } from 'howdah';

const { integer, text } = settingTypes;
const settings = {
  limit: { keys: ['mine.limit', 'mine.old.limit'], type: integer(1), default: 1, description: '' },
  // Howdah refuses this key of Hadoop's, unless the scheduler reads it.
  perJob: { keys: ['mapred.jobtracker.taskScheduler.maxRunningTasksPerJob'], type: integer(1), default: 9, description: '' },
  weight: { keys: ['mine.job.weight'], type: integer(1), default: 1, isPerJob: true, description: '' },
  notes: { keys: ['mine.notes.file'], type: text, file: { noun: 'notes file', defaultName: 'notes.txt' }, description: '' },
};

export default function mine({ conf = {}, files = {}, heartbeatMs } = {}) {
  const { limit, perJob } = readSettings(settings, conf);
  const notes = new TextDecoder().decode(files.notes?.bytes);
  return {
    assign: ({ tracker, jobs }) =>
      ['map', 'reduce'].flatMap((type) =>
        jobs
          .flatMap((job) => [...job.candidates(type)].map(({ task }) => ({ task, job })))
          .slice(0, Math.min(limit, tracker.slots[type].free))
          .map(({ task, job }) => {
            const { weight } = readSettings(settings, job.conf);
            const reason = JSON.stringify([limit, perJob, weight, heartbeatMs]) + notes;
            return { action: 'launch', task, reason };
          }),
      ),
  };
}
mine.settings = settings;
`;
