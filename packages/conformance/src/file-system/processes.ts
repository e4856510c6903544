import fc from 'fast-check';
import { Violation } from '../expect.js';
import { upTo } from '../payloads.js';
import { sequencesOf } from '../sequences.js';
import { expectOneWinner, RACES } from './expect-one-winner.js';
import { expectToOutliveKill } from './killing.js';
import { everyChange } from './model/every-change.js';
import { play } from './model/play.js';
import { anyStep } from './model/steps.js';
import { needsLocation, openInOtherProcess } from './other-process.js';
import { clause } from './subject.js';

const RACE_ROUNDS = 30;

/** Two processes that use the same files. */
export const processClauses = [
  clause({
    id: 'FS-55',
    level: 'MUST',
    text: 'Processes that have opened one `location` share one file system. Once a call has resolved in one, all others see its effect, and give a file the same `version`.',
    reason: 'The client, the JobTracker and each task are separate processes.',
    needs: needsLocation,
    isCostly: true,
    runs: 1,
    given: fc.record({ steps: sequencesOf(anyStep({ switch: 40, crash: 0 }), 250) }),
    examples: [{ steps: everyChange() }, { steps: everyChange({ do: 'switch' }) }],
    async check(first, { steps }) {
      const subjects = [first, (await openInOtherProcess(first)).subject];
      const setting = { subjects: () => subjects, switch: () => void subjects.reverse() };
      await play(steps, setting).catch((error: unknown) => {
        // FS-54 takes such steps in one process, and names their clauses.
        if (error instanceof Violation) error.breaks = undefined;
        throw error;
      });
    },
  }),
  clause({
    id: 'FS-56',
    level: 'MUST',
    text: 'Of two processes that create one file, rename to one path or rename from one path at the same time, one succeeds. The other gets `ALREADY_EXISTS`, or `NOT_FOUND` for the source, and changes nothing.',
    reason:
      'Two jobs may want the same output folder. A lock inside one process does not keep them apart.',
    needs: needsLocation,
    isCostly: true,
    examples: (Object.keys(RACES) as (keyof typeof RACES)[]).map((kind) => ({ kind })),
    async check(subject, { kind }) {
      const other = await openInOtherProcess(subject);
      for (const round of upTo(RACE_ROUNDS)) await expectOneWinner(subject, other, kind, round);
    },
  }),
  clause({
    id: 'FS-57',
    level: 'MUST',
    text: "A process may be killed at any moment. The files that it had closed and its renames remain. Others never see a rename half done, except that a file may have both its names. The killed writer's file can be deleted at once, and `overwrite` replaces it or throws `ALREADY_BEING_CREATED`.",
    reason: 'A task that is killed runs no clean-up, and its next attempt starts at once.',
    needs: needsLocation,
    isCostly: true,
    runs: 3,
    given: fc.record({ afterSteps: fc.integer({ min: 1, max: 40 }), delayMs: fc.nat(3) }),
    // Just as the rename of a directory begins, and that of a file.
    examples: [3, 14].map((afterSteps) => ({ afterSteps, delayMs: 0 })),
    check: expectToOutliveKill,
  }),
];
