import type { AttemptId, HowdahEvent, JobId } from '@howdah/contracts';
import { jobOf } from '@howdah/mr-core';
import { groupBy, typeOfAttempt, type EventOf } from '../model/events.js';
import { count, shortAttempt } from '../model/words.js';
import { JOBTRACKER, worker, type Racks } from './parties.js';
import { Story, type Party } from './sequence.js';

const CLIENT: Party = { role: 'JobClient', rank: -2 };
const HDFS: Party = { role: 'HDFS', rank: -1 };

/** Each job, from its id to its end. Of its attempts, only the first map and the first reduce show. */
export function findSubmissions(events: readonly HowdahEvent[], racks: Racks): Story[] {
  const jobs = groupBy(events, (event) => {
    if ('attempt' in event) return jobOf(event.attempt);
    return 'job' in event ? event.job : undefined;
  });
  return [...jobs].map(([job, own]) => tell(job, own, racks));
}

function tell(job: JobId, events: readonly HowdahEvent[], racks: Racks): Story {
  const submitted = events.find((event) => event.type === 'job.submitted');
  const story = new Story(submitted ? `Running ${submitted.name} as ${job}` : `Submitting ${job}`);
  const assigned = events.filter((event) => event.type === 'attempt.assigned');
  story.weight = assigned.length;
  const trackers = new Map<AttemptId, Party>();
  for (const type of ['map', 'reduce']) {
    const first = assigned.find(({ attempt }) => typeOfAttempt(attempt) === type);
    if (first) trackers.set(first.attempt, worker('TaskTracker', first.host, racks));
  }
  for (const event of events) {
    if (!('attempt' in event)) tellOfJob(story, event);
    else if (trackers.has(event.attempt)) {
      story.section = `The first ${trackers.size === 1 ? 'task' : 'map and reduce'}, of ${count(assigned.length, 'attempt')}`;
      tellOfAttempt(story, trackers.get(event.attempt)!, event);
      story.section = undefined;
    }
  }
  return story;
}

function tellOfJob(story: Story, event: HowdahEvent): void {
  switch (event.type) {
    case 'job.id-received':
      story.send(CLIENT, JOBTRACKER, 'call', 'getNewJobId', event);
      return story.send(JOBTRACKER, CLIENT, 'reply', event.job, event);
    case 'job.split':
      return story.note(CLIENT, `computes ${count(event.splits, 'split')}`, event);
    case 'job.staged':
      return story.send(CLIENT, HDFS, 'data', 'code, settings, splits', event);
    case 'job.submitted':
      story.send(CLIENT, JOBTRACKER, 'call', 'submitJob', event);
      story.send(HDFS, JOBTRACKER, 'data', 'settings, splits', event);
      return story.note(JOBTRACKER, `makes ${tasksOf(event)}`, event);
    case 'job.refused':
      story.send(CLIENT, JOBTRACKER, 'call', 'submitJob', event);
      return story.send(JOBTRACKER, CLIENT, 'failure', 'refused', event);
    case 'job.resumed':
      return story.note(JOBTRACKER, 'restarts, and resumes the job', event, 'failure');
    case 'job.state': {
      const kind = event.state === 'FAILED' || event.state === 'KILLED' ? 'failure' : 'call';
      return story.note(JOBTRACKER, `the job is ${event.state}`, event, kind);
    }
  }
}

function tasksOf({ maps, reduces }: EventOf<'job.submitted'>): string {
  return `${count(maps, 'map')} and ${count(reduces, 'reduce')}`;
}

function tellOfAttempt(
  story: Story,
  tracker: Party,
  event: HowdahEvent & { attempt: AttemptId },
): void {
  const name = shortAttempt(event.attempt);
  switch (event.type) {
    case 'attempt.assigned':
      story.send(tracker, JOBTRACKER, 'call', 'heartbeat: a free slot', event);
      return story.send(JOBTRACKER, tracker, 'reply', `launch ${name}`, event);
    case 'attempt.started':
      return story.note(tracker, `runs ${name}`, event);
    case 'attempt.commit-granted':
      return story.send(JOBTRACKER, tracker, 'reply', `${name} may commit`, event);
    case 'attempt.ended':
      // The JobTracker may have decided this alone, if the tracker fell silent.
      if (event.state === 'SUCCEEDED') {
        return story.send(tracker, JOBTRACKER, 'call', `${name} has succeeded`, event);
      }
      return story.note(JOBTRACKER, `${name} is ${event.state}`, event, 'failure');
  }
}
