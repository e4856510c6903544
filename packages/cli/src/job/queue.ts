import { HowdahError } from '@howdah/contracts';
import type { QueueInfo } from '@howdah/mr-core';
import type { QUEUE_FLAGS } from './flags.js';
import { jobTable } from './layouts.js';
import type { Actions } from './perform.js';

/** What each flag of `howdah queue` does. */
export const queueActions: Actions<keyof typeof QUEUE_FLAGS> = {
  async *'-list'({ jobs }) {
    yield* (await jobs.queues()).flatMap(describe);
  },
  async *'-info'({ jobs }, [name, showJobs]) {
    const queues = await jobs.queues();
    const queue = queues.find((known) => known.name === name);
    if (!queue) {
      const known = queues.map((other) => other.name).join(', ');
      throw new HowdahError('NOT_FOUND', `There is no queue "${name}", only: ${known}.`);
    }
    yield* describe(queue);
    if (!showJobs) return;
    yield 'Job List';
    yield* jobTable((await jobs.list()).filter((job) => job.queue === name));
  },
  async *'-showacls'({ jobs, user }) {
    const queues = await jobs.queues();
    yield* [`Queue acls for user :  ${user}`, '', 'Queue  Operations', '='.repeat(21)];
    for (const { name, operations } of queues) yield `${name}  ${operations.join(',')}`;
  },
};

function describe({ name, state }: QueueInfo): string[] {
  return [`Queue Name : ${name}`, `Queue State : ${state}`, 'Scheduling Info : N/A'];
}
