import type { AttemptId, HowdahEvent, TaskId } from '@howdah/contracts';
import { jobOf, taskOf } from '@howdah/mr-core';
import { entry, typeOfAttempt, type EventOf } from '../model/events.js';
import { count, shortAttempt, size } from '../model/words.js';
import { JOBTRACKER, worker, type Racks } from './parties.js';
import { Story, type Party } from './sequence.js';

/** Each reduce attempt: what it copied from where, what it merged, and which maps ran again for it. */
export function findShuffles(events: readonly HowdahEvent[], racks: Racks): Story[] {
  const hosts = new Map<AttemptId, string>();
  const trackerOf = (attempt: AttemptId): Party =>
    worker('TaskTracker', hosts.get(attempt) ?? 'unknown', racks);
  const shuffles = new Map<AttemptId, ShuffleStory>();
  /** The reduces that have failed to copy a map's output, and still want it. */
  const waiting = new Map<TaskId, Set<ShuffleStory>>();

  for (const event of events) {
    if (!('attempt' in event)) continue;
    const { attempt } = event;
    if (event.type === 'attempt.assigned') hosts.set(attempt, event.host);
    if (typeOfAttempt(attempt) === 'map') {
      for (const story of waiting.get(taskOf(attempt)) ?? []) story.tellOfMap(event);
      continue;
    }
    if (event.type === 'attempt.assigned')
      shuffles.set(attempt, new ShuffleStory(event, trackerOf));
    const story = shuffles.get(attempt);
    if (!story) continue;
    story.tellOfReduce(event);
    if (event.type === 'shuffle.failed') {
      entry(waiting, taskOf(event.from), () => new Set<ShuffleStory>()).add(story);
    }
    if (event.type === 'shuffle.copied') waiting.get(taskOf(event.from))?.delete(story);
  }
  return [...shuffles.values()];
}

class ShuffleStory extends Story {
  private readonly reduce: Party;
  private hasEnded = false;

  constructor(
    { attempt, host }: EventOf<'attempt.assigned'>,
    private readonly trackerOf: (attempt: AttemptId) => Party,
  ) {
    super(`The shuffle of ${shortAttempt(attempt)} in ${jobOf(attempt)}`);
    this.reduce = { role: `Reduce ${shortAttempt(attempt)}`, detail: host, rank: 1 };
  }

  tellOfReduce(event: HowdahEvent): void {
    const { reduce } = this;
    switch (event.type) {
      case 'attempt.assigned':
        return this.send(JOBTRACKER, reduce, 'reply', 'launch', event);
      case 'shuffle.notified':
        return this.send(
          JOBTRACKER,
          reduce,
          'reply',
          `${count(event.maps, 'map')} finished`,
          event,
        );
      case 'shuffle.copied': {
        const label = `${shortAttempt(event.from)}: ${size(event.sizeBytes)} to ${event.to}`;
        this.weight += event.sizeBytes;
        return this.send(this.trackerOf(event.from), reduce, 'data', label, event);
      }
      case 'shuffle.failed': {
        const name = shortAttempt(event.from);
        this.send(this.trackerOf(event.from), reduce, 'failure', `${name}: the copy fails`, event);
        return this.send(reduce, JOBTRACKER, 'call', `cannot copy ${name}`, event);
      }
      case 'segments.merged': {
        const label = `merges ${event.segments}, ${event.kind.replaceAll('-', ' ')}`;
        return this.note(reduce, label, event);
      }
      case 'shuffle.ended':
        return this.note(reduce, 'has every map’s output', event);
      case 'attempt.ended':
        this.hasEnded = true;
        if (event.state === 'SUCCEEDED') {
          return this.send(reduce, JOBTRACKER, 'call', 'reduced and committed', event);
        }
        return this.note(reduce, `is ${event.state}`, event, 'failure');
    }
  }

  tellOfMap(event: HowdahEvent): void {
    if (this.hasEnded) return;
    if (event.type === 'map.output-lost') {
      this.note(JOBTRACKER, `gives up on ${shortAttempt(event.attempt)}`, event, 'failure');
    } else if (event.type === 'attempt.assigned') {
      const label = `launch the map again as ${shortAttempt(event.attempt)}`;
      this.send(JOBTRACKER, this.trackerOf(event.attempt), 'reply', label, event);
    }
  }
}
