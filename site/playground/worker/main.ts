// The worker. It takes one scenario, answers with one recording as JSON, and is then thrown away.
import { seededRandom } from '@howdah/simulator';
import type { Scenario } from '../scenario.js';
import { record } from './record.js';

addEventListener(
  'message',
  ({ data: scenario, ports: [port] }: MessageEvent<Scenario>) => {
    // A job has no use for these, and could swamp the page with them, or leave it unanswered.
    for (const name of ['postMessage', 'Worker', 'close']) Reflect.deleteProperty(globalThis, name);
    // So that a job which draws lots is replayed too.
    const random = seededRandom(scenario.seed).fork('job');
    Math.random = () => random.between(0, 1);
    const answer = port!.postMessage.bind(port);
    void record(scenario).then((recording) => answer(JSON.stringify(recording)));
  },
  { once: true },
);
