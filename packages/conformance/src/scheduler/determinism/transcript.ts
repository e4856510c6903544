import type { Scheduler } from '@howdah/contracts';
import { ModelJobTracker } from '../model/job-tracker.js';
import { play, type Workload } from '../workloads.js';

/** Each decision of a run, in words. */
export type Transcript = readonly string[];

/** Plays a workload. `between` is called before each heartbeat and after each step. */
export function transcriptOf(
  scheduler: Scheduler,
  workload: Workload,
  between?: (model: ModelJobTracker) => void,
): Transcript {
  const model = new ModelJobTracker(scheduler, workload);
  model.beforeAssign = () => between?.(model);
  play(model, workload, model.beforeAssign);
  return model.heartbeats.flatMap(({ when, decisions }) =>
    decisions.map((decision) => {
      const id = decision.action === 'preempt' ? decision.attempt : decision.task;
      return `${when} ${decision.action} ${id}: ${decision.reason}`;
    }),
  );
}

/** Where two runs first differ, in words, if they do. */
export function firstDifference(first: Transcript, second: Transcript): string | undefined {
  const longer = first.length > second.length ? first : second;
  const at = longer.findIndex((_, index) => first[index] !== second[index]);
  const [one, other] = [first, second].map((lines) => (lines[at] ? `"${lines[at]}"` : 'missing'));
  return at < 0 ? undefined : `Decision ${at + 1} of one is ${one}, and of the other ${other}.`;
}
