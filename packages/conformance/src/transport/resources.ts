import { sleep } from '@howdah/flow';
import { defaultDeadlineMs } from '@howdah/isolation';
import { needsModule } from '../clause.js';
import { expectThat } from '../expect.js';
import { startSecondProcess } from '../remote/second-process.js';
import { expectRoundTrip } from './deliveries.js';
import { startPeer } from './peer.js';
import type { RemoteTransport } from './remote.js';
import { clause } from './subject.js';

/** What a transport gives back. */
export const resourceClauses = [
  clause({
    id: 'NET-49',
    level: 'MUST',
    text: 'A connection that both ends have closed, a closed listener and a failed call hold no file descriptor after 15 s. Memory does not grow with the frames that have been read, even if the reader never catches up.',
    reason: 'A daemon runs for weeks, so whatever it leaks runs out.',
    needs: needsModule(),
    isCostly: true,
    async check({ trial }) {
      await (await startSecondProcess<RemoteTransport>('transport', trial)).remote.expectNoLeak();
    },
  }),
  clause({
    id: 'NET-50',
    level: 'SHOULD',
    text: 'Within 15 s, nothing refers to a connection that both ends have closed, and a process that has closed all its connections and listeners can exit, even if nobody reads its last frames.',
    reason:
      'Otherwise a daemon grows with each connection, and a program that calls `runJob` never ends.',
    needs: needsModule(),
    isCostly: true,
    examples: [{ expecting: 'collection' }, { expecting: 'exit' }],
    async check(subject, { expecting }) {
      const { trial, transport } = subject;
      const peer = await startPeer(subject);
      if (expecting === 'collection') return peer.remote.expectConnectionsCollected();
      if (transport.reach === 'network') {
        for (const side of ['caller', 'server'] as const) {
          const end = await peer.open(side, 'echo');
          await expectRoundTrip([end, end]);
        }
        await peer.open('caller', 'flood');
      }
      const over = new AbortController();
      trial.defer(() => over.abort());
      const hasExited = await Promise.race([
        peer.remote.closeAndExit().then(() => true),
        // That is 15 s, or longer on a busy machine.
        sleep(trial.clock, 0.75 * defaultDeadlineMs(), over.signal).then(() => false),
      ]);
      expectThat(hasExited, 'All is closed, but a timer or a handle keeps the process alive.');
    },
  }),
];
