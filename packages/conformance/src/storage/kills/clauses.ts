import fc from 'fast-check';
import { needsModule } from '../../clause.js';
import { Violation } from '../../expect.js';
import { KIB } from '../../payloads.js';
import { sequencesOf } from '../../sequences.js';
import { churn, randomSteps, rounds, type Fill, type Step } from '../model/steps.js';
import { clause, hasLocation } from '../subject.js';
import type { Kill } from './killable-storage.js';
import { runWithKills } from './run-with-kills.js';

const DURABILITY_CLAUSES = ['STORE-28', 'STORE-31', 'STORE-32', 'STORE-33'];
const WRITER_CALLS = ['writer.append', 'writer.sync', 'writer.close'];
const CHANGES = [...WRITER_CALLS, 'create', 'truncate', 'rename', 'delete', 'close', 'open'];

const kill = (when: Kill['when'], call: string): Step => ({ do: 'kill', when, call });
const append = (name: string, sizeBytes: number, fill?: Fill): Step => ({
  do: 'append',
  name,
  sizeBytes,
  fill,
});
const write = (name: string, sizeBytes = 300): Step[] => [
  append(name, sizeBytes),
  { do: 'close', name },
];

/** For each method, steps that call it with something to lose. */
const STEPS_THAT_CALL = {
  'writer.append': [append('a', 9 * KIB), { do: 'sync', name: 'a' }],
  'writer.sync': [append('a', 9 * KIB), { do: 'sync', name: 'a' }],
  'writer.close': write('a'),
  create: [{ do: 'delete', name: 'a' }, ...write('a')],
  truncate: [...write('a'), ...write('a'), { do: 'truncate', name: 'a', toPercent: 30 }],
  rename: [...write('a'), ...write('b'), { do: 'rename', name: 'a', to: 'b' }],
  delete: [...write('a'), { do: 'delete', name: 'a' }],
  close: [...write('b'), append('a', 300), { do: 'reopen' }],
  open: [...write('a'), { do: 'reopen' }],
} satisfies Record<string, Step[]>;

type Method = keyof typeof STEPS_THAT_CALL;

/** Steps that kill in a call of the method. The next process then stores a little more. */
function killIn(when: Kill['when'], method: Method): Step[] {
  return [kill(when, method), ...STEPS_THAT_CALL[method], ...write('log', 5)];
}

/** An input that kills at several points inside each method, and reopens after each kill. */
function killInside(times: number, ...methods: Method[]): { steps: Step[] } {
  const stepsOf = (one: Method): Step[] => [
    // A first call may write to an empty file, where a write cannot be cut as later ones can.
    ...STEPS_THAT_CALL[one],
    ...rounds(times, ...killIn('inside', one), { do: 'reopen' }),
  ];
  return { steps: [...write('kept'), ...methods.flatMap(stepsOf)] };
}

/** Steps that kill inside each change to large files. */
function killAmongLargeFiles(): Step[] {
  const enlarge = (name: string): Step => ({ do: 'enlarge', name });
  const rename: Step = { do: 'rename', name: 'a', to: 'b' };
  return [
    ...rounds(2, enlarge('a'), enlarge('b'), kill('inside', 'rename'), rename),
    { do: 'delete', name: 'a' },
    ...rounds(2, kill('inside', 'truncate'), { do: 'truncate', name: 'b', toPercent: 95 }),
    ...[kill('inside', 'delete'), { do: 'delete', name: 'b' } as const],
    ...write('log', 5),
  ];
}

function sequencesWithKills(when: fc.Arbitrary<Kill['when']>): fc.Arbitrary<{ steps: Step[] }> {
  const kills = fc.tuple(when, fc.constantFrom(...CHANGES)).map((both) => kill(...both));
  const step = randomSteps({ restarts: true }, { weight: 3, arbitrary: kills });
  return fc.record({ steps: sequencesOf(step, 80) });
}

/** What survives SIGKILL. */
export const killClauses = [
  clause<{ steps: Step[] }>({
    id: 'STORE-49',
    level: 'MUST',
    text: 'When its process is killed just after a call has resolved, the next process finds all that STORE-31 to STORE-33 promise. Of the bytes that were not synced, it finds a prefix.',
    reason:
      "A daemon can be killed as soon as it has acknowledged a change. What is only in the process's memory is then lost.",
    needs: needsModule(hasLocation),
    isCostly: true,
    given: sequencesWithKills(fc.constant('after')),
    runs: 1,
    examples: [
      {
        steps: [
          // What a clean close has saved is out of date by the first kill.
          ...[...write('kept'), { do: 'reopen' } as const],
          ...[append('a', 5), { do: 'sync', name: 'a' } as const],
          ...(['writer.sync', 'writer.close', 'truncate', 'rename', 'delete'] as const).flatMap(
            (method) => killIn('after', method),
          ),
          ...[kill('after', 'writer.sync'), { do: 'create', name: 'empty' } as const],
          { do: 'sync', name: 'empty' },
          // A sync must not be answered by one that began before the append.
          { do: 'kill', when: 'after', call: 'writer.sync', skip: 2 },
          { do: 'together', sizeBytes: 100, andThen: 'sync' },
        ],
      },
    ],
    check: (subject, { steps }) => runWithKills(subject, steps),
  }),
  clause<{ steps: Step[] }>({
    id: 'STORE-50',
    level: 'MUST',
    text: 'When its process is killed in the midst of a call, or while it opens, the storage opens again and has lost nothing that was durable. An unfinished `rename` or `delete` has happened whole or not at all. What is stored afterwards survives too.',
    reason:
      'A kill can fall between any two writes, or cut one short. A record that is cut short must not be taken for data, or hide the records after it.',
    needs: needsModule(hasLocation),
    isCostly: true,
    given: sequencesWithKills(fc.oneof(fc.constant('inside' as const), fc.nat(100))),
    runs: 1,
    examples: [
      {
        steps: [
          ...write('kept'),
          // If they are left behind, zeros look like a record's header.
          ...[kill('inside', 'writer.append'), append('a', 9 * KIB, 'zeros first')],
          ...[...write('log', 5), { do: 'reopen' } as const],
          // The next process is killed while it recovers, or else soon after.
          ...[kill('inside', 'writer.append'), append('a', 9 * KIB), kill('inside', 'open')],
          ...[...write('log', 5), kill('after', 'writer.close'), ...write('log', 5)],
          ...killInside(4, 'writer.append', 'writer.sync', 'writer.close').steps,
        ],
      },
      killInside(4, 'rename', 'truncate', 'delete', 'create', 'close'),
      { steps: killAmongLargeFiles() },
      // A storage may repair what a kill has left as it takes the lock.
      {
        steps: [
          ...[...write('kept'), ...write('a'), kill('inside', 'writer.append')],
          append('a', 9 * KIB),
          { do: 'kill', when: 'inside', call: 'lock', times: 3 },
          ...write('log', 5),
        ],
      },
      // A storage that does not use `node:fs` can only be killed by the clock.
      {
        steps: [20, 35, 50, 65, 80].flatMap((percent) => [
          ...STEPS_THAT_CALL.rename,
          ...killIn(percent, 'rename'),
        ]),
      },
      {
        steps: [
          { do: 'kill', when: 'inside', call: 'any', times: 12 },
          ...churn(6),
          ...killIn('after', 'writer.sync'),
        ],
      },
    ],
    check: (subject, { steps }) =>
      runWithKills(subject, steps).catch((error: unknown) => {
        // Data that is lost here is lost to an unfinished write, even if that shows only later.
        if (error instanceof Violation && DURABILITY_CLAUSES.includes(error.breaks!))
          error.breaks = undefined;
        throw error;
      }),
  }),
];
