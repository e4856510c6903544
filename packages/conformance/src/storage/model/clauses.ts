import fc from 'fast-check';
import { sequencesOf } from '../../sequences.js';
import { Restartable } from '../restarts.js';
import { clause } from '../subject.js';
import { StepRunner, withoutRestarts } from './run-steps.js';
import { churn, everyPair, randomSteps, type Step } from './steps.js';

/** Each kind of change, after a read and before another. */
const EACH_CHANGE: Step[] = [
  { do: 'append', name: 'a', sizeBytes: 8 },
  { do: 'append', name: 'b', sizeBytes: 2 },
  { do: 'rename', name: 'a', to: 'b' },
  { do: 'truncate', name: 'b', toPercent: 50 },
  { do: 'append', name: 'a', sizeBytes: 1 },
  { do: 'append', name: 'b', sizeBytes: 3 },
  { do: 'rewrite', name: 'b', by: 'truncate' },
  { do: 'rewrite', name: 'b', by: 'delete' },
  { do: 'rewrite', name: 'b', by: 'rename' },
  { do: 'delete', name: 'a' },
  // Calls that are refused must leave no trace.
  { do: 'rename', name: 'a', to: 'b' },
  { do: 'create', name: 'b' },
  { do: 'rename', name: 'b', to: 'b' },
  // Files with the same bytes stay separate.
  { do: 'append', name: 'a', sizeBytes: 70_000, fill: 'the same each time' },
  { do: 'append', name: 'a.meta', sizeBytes: 70_000, fill: 'the same each time' },
  { do: 'truncate', name: 'a', toPercent: 101 },
  { do: 'close', name: 'a.meta' },
  { do: 'truncate', name: 'a', toPercent: 50 },
  { do: 'delete', name: 'a' },
  ...(['sync', 'rename', 'close', 'delete'] as const).map((andThen): Step => ({
    do: 'together',
    sizeBytes: 10,
    andThen,
  })),
];

const eachChangeThen = (step: Step): { steps: Step[] } => ({
  steps: EACH_CHANGE.flatMap((change) => [change, step]),
});

/** Holding a storage to a model, through sequences of calls. */
export const modelClauses = [
  clause<{ steps: Step[] }>({
    id: 'STORE-21',
    level: 'MUST',
    text: 'After any series of calls, `list` names each file once, and each file holds the bytes that those calls put in it.',
    reason: "A DataNode's block report is made from this list.",
    given: fc.record({ steps: sequencesOf(randomSteps(), 40) }),
    runs: 3,
    examples: [eachChangeThen({ do: 'check' })],
    check: ({ storage, trial }, { steps }) =>
      new StepRunner(withoutRestarts(storage)).run(trial, steps),
  }),
  clause<{ steps: Step[] }>({
    id: 'STORE-38',
    level: 'MUST',
    text: 'STORE-21 holds for a long series too, and wherever in it the storage is opened again or crashes. Only bytes that were not synced may then be missing, from the end of a file.',
    reason:
      'A daemon is restarted many times, and each time goes on from what the storage remembers.',
    isCostly: true,
    given: fc.record({ steps: sequencesOf(randomSteps({ restarts: true }), 300) }),
    runs: 3,
    examples: [
      { steps: EACH_CHANGE },
      eachChangeThen({ do: 'reopen' }),
      eachChangeThen({ do: 'crash' }),
      { steps: everyPair() },
      { steps: [{ do: 'enlarge', name: 'a' }, { do: 'enlarge', name: 'b' }, ...EACH_CHANGE] },
      { steps: [...churn(23), { do: 'crash' }] },
    ],
    async check(subject, { steps }) {
      await new StepRunner(await Restartable.open(subject)).run(subject.trial, steps);
    },
  }),
];
