import { expect, test } from 'vitest';
import { playEveryMoment, playRandomScenarios, SCRIPTS } from './scenarios.js';

// HOWDAH_MODEL_RUNS=2000 runs a campaign, and HOWDAH_SEED picks other scenarios.
const runs = Number(process.env.HOWDAH_MODEL_RUNS ?? 20);

test('random calls and faults lose nothing, and invent nothing', { timeout: 0 }, async () => {
  const calls = await playRandomScenarios(runs);
  const answers = calls.map(({ answer }) => answer);
  expect(answers.filter((answer) => answer === 'ok').length).toBeGreaterThan(calls.length / 3);
  expect(answers).toContain('CONNECTION_LOST');
});

test.each([
  ['checkpoint', 'master'],
  ['recovery', 'master'],
])('%s survives a crash of %s before and after every storage call (HDFS-30)', (script, host) =>
  playEveryMoment({ nodes: 1, rounds: SCRIPTS[script] }, { host, kind: 'crash' }),
);
