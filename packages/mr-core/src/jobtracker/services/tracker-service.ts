import { HowdahError } from '@howdah/contracts';
import { implement, type Service } from '@howdah/rpc';
import { InterTrackerProtocol } from '../../protocols.js';
import { BATCH_SHARE, longPoll, pollForBatch } from './long-poll.js';
import type { RequestGuard } from './request-guard.js';

const MAX_COMPLETIONS_PER_CALL = 1000;

/** What the JobTracker serves to TaskTrackers. */
export function trackerService(guard: RequestGuard): Service {
  const { dispatcher, clock } = guard.context;
  return implement(
    InterTrackerProtocol,
    {
      heartbeat: (beat) => dispatcher.heartbeat(beat, clock.now()),
      async awaitOrders({ host }, { signal }) {
        const tracker = dispatcher.trackers.get(host);
        if (!tracker) throw new HowdahError('NOT_FOUND', `${host} has sent no heartbeat.`);
        await longPoll(
          clock,
          tracker.heartbeatRequested,
          () => tracker.isHeartbeatRequested,
          signal,
        );
        tracker.isHeartbeatRequested = false;
      },
      async getMapCompletions({ job: id, from }, { signal }) {
        const job = dispatcher.jobs.get(id);
        if (!job) throw new HowdahError('NOT_FOUND', `There is no running job ${id}.`);
        const { changed, mapCompletions, submission } = job;
        const batchEnd = Math.min(from + BATCH_SHARE * submission.maps, submission.maps);
        const news = {
          hasAny: () => mapCompletions.length > from,
          hasEnough: () => mapCompletions.length >= batchEnd,
        };
        await pollForBatch(clock, changed, news, signal);
        return mapCompletions.from(from, MAX_COMPLETIONS_PER_CALL);
      },
      async checkAccess({ job, user }) {
        await guard.jobToAdminister(user, job);
      },
    },
    { ownerOnly: true },
  );
}
