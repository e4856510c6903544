// The worker. It takes one scenario, answers with one recording as JSON, and is then terminated.
import { seededRandom } from '@howdah/simulator';
import type { Scenario } from '../scenario.js';
import { record } from './record.js';

addEventListener(
  'message',
  ({ data: scenario, ports: [port] }: MessageEvent<Scenario>) => {
    // A job has no use for these, and could use them to flood the page or to prevent the answer.
    for (const name of ['postMessage', 'Worker', 'close']) Reflect.deleteProperty(globalThis, name);
    // So that a job that uses random numbers is replayed too.
    const random = seededRandom(scenario.seed).fork('job');
    Math.random = () => random.between(0, 1);
    const answer = port!.postMessage.bind(port);
    void record(scenario).then((result) => answer(JSON.stringify(result)));
  },
  { once: true },
);
