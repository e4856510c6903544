// The grader's worker. It checks a student's part against each clause of its spec.
import { coordinatorSpec } from '@howdah/conformance/coordinator';
import { placementSpec } from '@howdah/conformance/placement';
import { runClause, schedulerSpec, type Outcome } from '@howdah/conformance/scheduler';
import { messageOf } from '@howdah/contracts';
import type { Grade } from '../grades.js';
import type { Part } from '../scenario.js';
import { serve } from '../worker/serve.js';
import { show } from '../worker/show.js';
import { loadPart } from '../worker/student-code.js';
import { process } from './node.js';

const SPECS = { scheduler: schedulerSpec, placement: placementSpec, coordinator: coordinatorSpec };
/** Some clauses ask about thousands of nodes in one call. */
const MAX_CALL_MS = 20_000;
const TOO_COSTLY: Outcome = { status: 'skipped', needs: 'more time or processes than a page has' };

Object.assign(globalThis, { process });

serve<Part>(async (part, { send, log, reportMatch }) => {
  try {
    const { factory, guard } = await loadPart(part, {
      onStop: (error) => send({ error, log }),
      onMatch: reportMatch,
    });
    guard.maxBusyMs = MAX_CALL_MS;
    const spec = SPECS[part.port] as Parameters<typeof runClause>[0];
    const reset = (): void => guard.reset();
    // The guard stops code that hangs, so there is no deadline.
    const options = { factory, deadlineMs: Infinity, onTrial: reset, onCall: reset };
    for (const clause of spec.clauses) {
      const outcome = clause.isCostly ? TOO_COSTLY : await runClause(spec, clause, options);
      const { id, level, text } = clause;
      const grade: Grade = { id, level, text, status: outcome.status, detail: detailOf(outcome) };
      send({ grade, all: spec.clauses.length });
    }
    send({ isDone: true, log });
  } catch (error) {
    send({ error: show(messageOf(error), 4000), log });
  }
});

function detailOf(outcome: Outcome): string {
  if (outcome.status === 'passed') return '';
  if (outcome.status === 'skipped') return `It needs ${outcome.needs}.`;
  const blame = outcome.breaks ? `This breaks ${outcome.breaks}. ` : '';
  return show(blame + outcome.problem, 4000);
}
