import type { HowdahEvent } from '@howdah/contracts';
import type { EventOf } from '../model/events.js';
import { NAMENODE } from './parties.js';
import { Story, type Party } from './sequence.js';

const SECONDARY: Party = { role: 'SecondaryNameNode', rank: 1 };
const ADMINISTRATOR: Party = { role: 'Administrator', rank: 1 };
const ORDER = ['rolled', 'merged', 'saved', 'installed'];

interface Checkpoint {
  readonly txid: number;
  readonly steps: EventOf<'checkpoint.step'>[];
  failure?: HowdahEvent;
}

/** Each checkpoint: by the SecondaryNameNode, or by the NameNode alone for `-saveNamespace`. */
export function findCheckpoints(events: readonly HowdahEvent[]): Story[] {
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
  return checkpoints.map(tell);
}

function has({ steps }: Checkpoint, name: string): boolean {
  return steps.some(({ step }) => step === name);
}

function tell({ txid, steps, failure }: Checkpoint): Story {
  const story = new Story(`Checkpoint up to edit ${txid}`);
  const isByHand = steps.some(({ reason }) => reason.includes('administrator'));
  story.weight = isByHand ? 0 : txid + 1;
  // Two daemons report the steps, and their clocks need not agree.
  for (const event of steps.toSorted((a, b) => ORDER.indexOf(a.step) - ORDER.indexOf(b.step))) {
    switch (event.step) {
      case 'rolled':
        if (isByHand) story.send(ADMINISTRATOR, NAMENODE, 'call', 'saveNamespace', event);
        else story.send(SECONDARY, NAMENODE, 'call', 'rollEditLog', event);
        story.note(NAMENODE, `starts a new log after edit ${txid}`, event);
        break;
      case 'merged':
        story.send(NAMENODE, SECONDARY, 'data', 'the image, and the edits since', event);
        story.note(SECONDARY, 'applies the edits to the image', event);
        break;
      case 'saved':
        story.note(SECONDARY, 'saves the new image', event);
        break;
      case 'installed':
        if (!isByHand) story.send(SECONDARY, NAMENODE, 'data', 'putImage: the new image', event);
        story.note(NAMENODE, 'installs the new image', event);
    }
  }
  if (failure) story.note(SECONDARY, 'the checkpoint fails', failure, 'failure');
  return story;
}
