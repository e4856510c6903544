/* A task process's end of the channel to its launcher. */
import { EventEmitter, on } from 'node:events';
import { HowdahError, type Address, type Umbilical } from '@howdah/contracts';
import type { FromChild, NameNodeAnswer, Question, ToChild } from './messages.js';

const orders = new EventEmitter();
const inbox = on(orders, 'order');
/** Emits each answer under the id of its question. */
const answers = new EventEmitter();
let lastQuestionId = 0;

/** Starts to take the launcher's messages. */
export function listen(): void {
  process.on('message', (message: ToChild) => {
    if (message.kind === 'answer') answers.emit(String(message.id), message.answer);
    else orders.emit('order', message);
  });
}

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

function answerTo<Answer>(id: number): Promise<Answer> {
  return new Promise((resolve) => answers.once(String(id), resolve));
}

/** Asks where the NameNode is now, since a restart may have moved it. */
export async function findNameNode(): Promise<Address> {
  const id = ++lastQuestionId;
  tell({ kind: 'findNameNode', id });
  const answer = await answerTo<NameNodeAnswer>(id);
  if ('problem' in answer) throw new HowdahError('CONNECTION_REFUSED', answer.problem);
  return answer.address;
}

/** One attempt's umbilical. Once it is cut, nothing on it can be taken for the next attempt's. */
export function openUmbilical(): Umbilical & { cut(): void } {
  const open = new Set<string>();
  let isCut = false;

  function send(message: FromChild): void {
    if (!isCut) tell(message);
  }

  function ask<Answer>(question: Question): Promise<Answer> {
    const id = ++lastQuestionId;
    send({ kind: 'question', id, question });
    open.add(String(id));
    return answerTo<Answer>(id).finally(() => open.delete(String(id)));
  }

  function forgetQuestions(): void {
    for (const id of open) answers.removeAllListeners(id);
  }

  return {
    statusUpdate: (status) => send({ kind: 'statusUpdate', status }),
    report(event) {
      // The shuffle's last question has no answer, and would keep the whole task in memory.
      if (event.type === 'shuffle.ended') forgetQuestions();
      send({ kind: 'report', event });
    },
    fetchFailed: (map, reason) => send({ kind: 'fetchFailed', map, reason }),
    mapCompletions: (from) => ask({ kind: 'mapCompletions', from }),
    reportNextRecordRange: (range) => ask({ kind: 'reportNextRecordRange', range }),
    commitPending: () => ask({ kind: 'commitPending' }),
    cut() {
      isCut = true;
      forgetQuestions();
    },
  };
}
