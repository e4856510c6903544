/* A task process's end of the channel to its launcher. */
import { EventEmitter, on } from 'node:events';
import type { Umbilical } from '@howdah/contracts';
import type { FromChild, Question, ToChild } from './messages.js';

const orders = new EventEmitter();
const inbox = on(orders, 'order');
process.on('message', (message: ToChild) => {
  if (message.kind !== 'answer') orders.emit('order', message);
});
let lastQuestionId = 0;

/** Node writes to the channel at once, so this needs no turn of the event loop. */
export function tell(message: FromChild): void {
  process.send!(message);
}

/** Waits for the launcher's next order, which must be of this kind. */
export async function hear<Kind extends ToChild['kind']>(
  kind: Kind,
): Promise<ToChild & { kind: Kind }> {
  const [message] = (await inbox.next()).value as [ToChild];
  if (message.kind !== kind) throw new Error(`Expected ${kind} but heard ${message.kind}.`);
  return message as ToChild & { kind: Kind };
}

/** One attempt's umbilical. Once it is cut, nothing on it can be taken for the next attempt's. */
export function openUmbilical(): Umbilical & { cut(): void } {
  const open = new Map<number, (answer: never) => void>();
  let isCut = false;

  function send(message: FromChild): void {
    if (!isCut) tell(message);
  }

  function ask<Answer>(question: Question): Promise<Answer> {
    const id = ++lastQuestionId;
    send({ kind: 'question', id, question });
    return new Promise((resolve) => open.set(id, resolve));
  }

  function takeAnswer(message: ToChild): void {
    if (message.kind !== 'answer') return;
    open.get(message.id)?.(message.answer as never);
    open.delete(message.id);
  }

  process.on('message', takeAnswer);
  return {
    statusUpdate: (status) => send({ kind: 'statusUpdate', status }),
    report: (event) => send({ kind: 'report', event }),
    fetchFailed: (map, reason) => send({ kind: 'fetchFailed', map, reason }),
    mapCompletions: (from) => ask({ kind: 'mapCompletions', from }),
    reportNextRecordRange: (range) => ask({ kind: 'reportNextRecordRange', range }),
    commitPending: () => ask({ kind: 'commitPending' }),
    cut() {
      isCut = true;
      process.off('message', takeAnswer);
    },
  };
}
