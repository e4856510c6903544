// The worker. It takes one scenario, answers with one recording as JSON, and is then terminated.
import { seededRandom } from '@howdah/simulator';
import type { Scenario } from '../scenario.js';
import { record } from './record.js';
import { serve } from './serve.js';

serve<Scenario>(async (scenario, channel) => {
  // So that a job that uses random numbers is replayed too.
  const random = seededRandom(scenario.seed).fork('job');
  Math.random = () => random.between(0, 1);
  const { log, send } = channel;
  const result = await record(scenario, {
    onStop: (error) => send({ error, log }),
    onMatch: channel.reportMatch,
    onCompiled: (runningTask) => (channel.printer = runningTask),
  });
  send({ ...result, log });
});
