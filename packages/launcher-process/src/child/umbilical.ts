/* A task process's end of the channel to its launcher. */
import { EventEmitter, on } from 'node:events';
import { HowdahError, type Address, type Umbilical } from '@howdah/contracts';
import type { FromChild, NameNodeReply, UmbilicalRequest, ToChild } from './messages.js';

const messages = new EventEmitter();
const inbox = on(messages, 'message');
/** Emits each reply under the id of its request. */
const replies = new EventEmitter();
let lastRequestId = 0;

/** Starts to take the launcher's messages. */
export function listen(): void {
  process.on('message', (message: ToChild) => {
    if (message.kind === 'reply') replies.emit(String(message.id), message.reply);
    else messages.emit('message', message);
  });
}

/** Node writes to the channel at once, so this needs no turn of the event loop. */
export function send(message: FromChild): void {
  process.send!(message);
}

/** Waits for the launcher's next job or task. */
export async function receive(): Promise<Exclude<ToChild, { kind: 'reply' }>> {
  return (await inbox.next()).value[0];
}

function replyTo<Reply>(id: number): Promise<Reply> {
  return new Promise((resolve) => replies.once(String(id), resolve));
}

/** Asks where the NameNode is now, since a restart may have moved it. */
export async function findNameNode(): Promise<Address> {
  const id = ++lastRequestId;
  send({ kind: 'findNameNode', id });
  const reply = await replyTo<NameNodeReply>(id);
  if ('problem' in reply) throw new HowdahError('CONNECTION_REFUSED', reply.problem);
  return reply.address;
}

/** One attempt's umbilical. Once it is closed, nothing sent on it can be mistaken for the next attempt's. */
export function openUmbilical(): Umbilical & { close(): void } {
  const open = new Set<string>();
  let isClosed = false;

  function sendIfOpen(message: FromChild): void {
    if (!isClosed) send(message);
  }

  function call<Reply>(request: UmbilicalRequest): Promise<Reply> {
    const id = ++lastRequestId;
    sendIfOpen({ kind: 'request', id, request });
    open.add(String(id));
    return replyTo<Reply>(id).finally(() => open.delete(String(id)));
  }

  function forgetRequests(): void {
    for (const id of open) replies.removeAllListeners(id);
  }

  return {
    statusUpdate: (status) => sendIfOpen({ kind: 'statusUpdate', status }),
    report(event) {
      // The shuffle's last request has no reply, and would keep the whole task in memory.
      if (event.type === 'shuffle.ended') forgetRequests();
      sendIfOpen({ kind: 'report', event });
    },
    fetchFailed: (map, reason) => sendIfOpen({ kind: 'fetchFailed', map, reason }),
    mapCompletions: (from) => call({ kind: 'mapCompletions', from }),
    reportNextRecordRange: (range) => call({ kind: 'reportNextRecordRange', range }),
    commitPending: () => call({ kind: 'commitPending' }),
    close() {
      isClosed = true;
      forgetRequests();
    },
  };
}
