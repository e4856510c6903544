import { jobOf, type AttemptId, type HowdahEvent, type JobId } from '@howdah/contracts';
import { groupBy, typeOfAttempt, type EventOf } from '../model/events.js';
import { count, shortAttempt } from '../model/format.js';
import { JOBTRACKER, worker, type Racks } from './participants.js';
import { SequenceBuilder, type Participant } from './sequence.js';

const CLIENT: Participant = { role: 'JobClient', rank: -2 };
const HDFS: Participant = { role: 'HDFS', rank: -1 };

/** Each job, from its id to its end. Of its attempts, only the first map and the first reduce show. */
export function findSubmissions(events: readonly HowdahEvent[], racks: Racks): SequenceBuilder[] {
  const jobs = groupBy(events, (event) => {
    if ('attempt' in event) return jobOf(event.attempt);
    return 'job' in event ? event.job : undefined;
  });
  return [...jobs].map(([job, own]) => build(job, own, racks));
}

function build(job: JobId, events: readonly HowdahEvent[], racks: Racks): SequenceBuilder {
  const submitted = events.find((event) => event.type === 'job.submitted');
  const sequence = new SequenceBuilder(
    submitted ? `Running ${submitted.name} as ${job}` : `Submitting ${job}`,
  );
  const assigned = events.filter((event) => event.type === 'attempt.assigned');
  sequence.weight = assigned.length;
  const trackers = new Map<AttemptId, Participant>();
  for (const type of ['map', 'reduce']) {
    const first = assigned.find(({ attempt }) => typeOfAttempt(attempt) === type);
    if (first) trackers.set(first.attempt, worker('TaskTracker', first.host, racks));
  }
  for (const event of events) {
    if (!('attempt' in event)) addJobEvent(sequence, event);
    else if (trackers.has(event.attempt)) {
      sequence.section = `The first ${trackers.size === 1 ? 'task' : 'map and reduce'}, of ${count(assigned.length, 'attempt')}`;
      addAttemptEvent(sequence, trackers.get(event.attempt)!, event);
      sequence.section = undefined;
    }
  }
  return sequence;
}

function addJobEvent(sequence: SequenceBuilder, event: HowdahEvent): void {
  switch (event.type) {
    case 'job.id-received':
      sequence.send(CLIENT, JOBTRACKER, 'call', 'getNewJobId', event);
      return sequence.send(JOBTRACKER, CLIENT, 'reply', event.job, event);
    case 'job.split':
      return sequence.note(CLIENT, `computes ${count(event.splits, 'split')}`, event);
    case 'job.staged':
      return sequence.send(CLIENT, HDFS, 'data', 'code, settings, splits', event);
    case 'job.submitted':
      sequence.send(CLIENT, JOBTRACKER, 'call', 'submitJob', event);
      sequence.send(HDFS, JOBTRACKER, 'data', 'settings, splits', event);
      return sequence.note(JOBTRACKER, `makes ${tasksOf(event)}`, event);
    case 'job.refused':
      sequence.send(CLIENT, JOBTRACKER, 'call', 'submitJob', event);
      return sequence.send(JOBTRACKER, CLIENT, 'failure', 'refused', event);
    case 'job.resumed':
      return sequence.note(JOBTRACKER, 'restarts, and resumes the job', event, 'failure');
    case 'job.state': {
      const kind = event.state === 'FAILED' || event.state === 'KILLED' ? 'failure' : 'call';
      return sequence.note(JOBTRACKER, `the job is ${event.state}`, event, kind);
    }
  }
}

function tasksOf({ maps, reduces }: EventOf<'job.submitted'>): string {
  return `${count(maps, 'map')} and ${count(reduces, 'reduce')}`;
}

function addAttemptEvent(
  sequence: SequenceBuilder,
  tracker: Participant,
  event: HowdahEvent & { attempt: AttemptId },
): void {
  const name = shortAttempt(event.attempt);
  switch (event.type) {
    case 'attempt.assigned':
      sequence.send(tracker, JOBTRACKER, 'call', 'heartbeat: a free slot', event);
      return sequence.send(JOBTRACKER, tracker, 'reply', `launch ${name}`, event);
    case 'attempt.started':
      return sequence.note(tracker, `runs ${name}`, event);
    case 'attempt.commit-granted':
      return sequence.send(JOBTRACKER, tracker, 'reply', `${name} may commit`, event);
    case 'attempt.ended':
      // The JobTracker may have decided this alone, if the tracker was lost.
      if (event.state === 'SUCCEEDED') {
        return sequence.send(tracker, JOBTRACKER, 'call', `${name} has succeeded`, event);
      }
      return sequence.note(JOBTRACKER, `${name} is ${event.state}`, event, 'failure');
  }
}
