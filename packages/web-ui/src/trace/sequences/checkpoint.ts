import type { HowdahEvent } from '@howdah/contracts';
import type { EventOf } from '../model/events.js';
import { NAMENODE } from './participants.js';
import { SequenceBuilder, type Participant } from './sequence.js';

const SECONDARY: Participant = { role: 'SecondaryNameNode', rank: 1 };
const ADMINISTRATOR: Participant = { role: 'Administrator', rank: 1 };
const ORDER = ['rolled', 'merged', 'saved', 'installed'];

interface Checkpoint {
  readonly txid: number;
  readonly steps: EventOf<'checkpoint.step'>[];
  failure?: HowdahEvent;
}

/** Each checkpoint: by the SecondaryNameNode, or by the NameNode alone for `-saveNamespace`. */
export function findCheckpoints(events: readonly HowdahEvent[]): SequenceBuilder[] {
  const checkpoints: Checkpoint[] = [];
  for (const event of events) {
    const latest = checkpoints.at(-1);
    if (event.type === 'checkpoint.step') {
      const isNew = latest?.txid !== event.txid || has(latest, event.step) || latest.failure;
      if (isNew) checkpoints.push({ txid: event.txid, steps: [event] });
      else latest.steps.push(event);
    } else if (event.type === 'checkpoint.failed' && latest && !has(latest, 'installed')) {
      latest.failure ??= event;
    }
  }
  return checkpoints.map(build);
}

function has({ steps }: Checkpoint, name: string): boolean {
  return steps.some(({ step }) => step === name);
}

function build({ txid, steps, failure }: Checkpoint): SequenceBuilder {
  const sequence = new SequenceBuilder(`Checkpoint up to edit ${txid}`);
  // Stored traces have only the reason to tell `-saveNamespace` from the usual checkpoint.
  const isManual = steps.some(({ reason }) => reason.includes('administrator'));
  sequence.weight = isManual ? 0 : txid + 1;
  // Two daemons report the steps, and their clocks need not agree.
  for (const event of steps.toSorted((a, b) => ORDER.indexOf(a.step) - ORDER.indexOf(b.step))) {
    switch (event.step) {
      case 'rolled':
        if (isManual) sequence.send(ADMINISTRATOR, NAMENODE, 'call', 'saveNamespace', event);
        else sequence.send(SECONDARY, NAMENODE, 'call', 'rollEditLog', event);
        sequence.note(NAMENODE, `starts a new log after edit ${txid}`, event);
        break;
      case 'merged':
        sequence.send(NAMENODE, SECONDARY, 'data', 'the image, and the edits since', event);
        sequence.note(SECONDARY, 'applies the edits to the image', event);
        break;
      case 'saved':
        sequence.note(SECONDARY, 'saves the new image', event);
        break;
      case 'installed':
        if (!isManual) sequence.send(SECONDARY, NAMENODE, 'data', 'putImage: the new image', event);
        sequence.note(NAMENODE, 'installs the new image', event);
    }
  }
  if (failure) sequence.note(SECONDARY, 'the checkpoint fails', failure, 'failure');
  return sequence;
}
