import { jobOf, taskOf, type AttemptId, type HowdahEvent, type TaskId } from '@howdah/contracts';
import { entry, typeOfAttempt, type EventOf } from '../model/events.js';
import { count, shortAttempt, size } from '../model/format.js';
import { JOBTRACKER, worker, type Racks } from './participants.js';
import { SequenceBuilder, type Participant } from './sequence.js';

/** Each reduce attempt: what it copied from where, what it merged, and which maps ran again for it. */
export function findShuffles(events: readonly HowdahEvent[], racks: Racks): SequenceBuilder[] {
  const hosts = new Map<AttemptId, string>();
  const trackerOf = (attempt: AttemptId): Participant =>
    worker('TaskTracker', hosts.get(attempt) ?? 'unknown', racks);
  const shuffles = new Map<AttemptId, ShuffleBuilder>();
  /** The reduces that have failed to copy a map's output, and still want it. */
  const waiting = new Map<TaskId, Set<ShuffleBuilder>>();

  for (const event of events) {
    if (!('attempt' in event)) continue;
    const { attempt } = event;
    if (event.type === 'attempt.assigned') hosts.set(attempt, event.host);
    if (typeOfAttempt(attempt) === 'map') {
      for (const sequence of waiting.get(taskOf(attempt)) ?? []) sequence.addMapEvent(event);
      continue;
    }
    if (event.type === 'attempt.assigned')
      shuffles.set(attempt, new ShuffleBuilder(event, trackerOf));
    const sequence = shuffles.get(attempt);
    if (!sequence) continue;
    sequence.addReduceEvent(event);
    if (event.type === 'shuffle.failed') {
      entry(waiting, taskOf(event.from), () => new Set<ShuffleBuilder>()).add(sequence);
    }
    if (event.type === 'shuffle.copied') waiting.get(taskOf(event.from))?.delete(sequence);
  }
  return [...shuffles.values()];
}

class ShuffleBuilder extends SequenceBuilder {
  private readonly reduce: Participant;
  private hasEnded = false;

  constructor(
    { attempt, host }: EventOf<'attempt.assigned'>,
    private readonly trackerOf: (attempt: AttemptId) => Participant,
  ) {
    super(`The shuffle of ${shortAttempt(attempt)} in ${jobOf(attempt)}`);
    this.reduce = { role: `Reduce ${shortAttempt(attempt)}`, detail: host, rank: 1 };
  }

  addReduceEvent(event: HowdahEvent): void {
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

  addMapEvent(event: HowdahEvent): void {
    if (this.hasEnded) return;
    if (event.type === 'map.output-lost') {
      this.note(JOBTRACKER, `gives up on ${shortAttempt(event.attempt)}`, event, 'failure');
    } else if (event.type === 'attempt.assigned') {
      const label = `launch the map again as ${shortAttempt(event.attempt)}`;
      this.send(JOBTRACKER, this.trackerOf(event.attempt), 'reply', label, event);
    }
  }
}
