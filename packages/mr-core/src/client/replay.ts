import { HowdahError, type CounterValue, type TaskType } from '@howdah/contracts';
import { withInlineSourceMap } from '../job/stack-trace.js';
import { LocalRunner, type LocalRun } from '../local/local-runner.js';

/** One task of a job, or of a chain. */
export interface TaskChoice {
  /** The job's place in its chain, from 0. */
  readonly stage: number;
  readonly type: TaskType;
  readonly partition: number;
}

/**
 * Reads `m_000003`, `r_0`, or for the second job of a chain `2:m_000003`.
 * @throws `INVALID_ARGUMENT`
 */
export function parseTaskChoice(text: string, chainLength: number): TaskChoice {
  const [, job = '1', letter, partition] = /^(?:(\d+):)?([mr])_(\d+)$/.exec(text) ?? [];
  if (!letter || Number(job) < 1 || Number(job) > chainLength) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `"${text}" is not a task of this job. Write it as m_000003 or r_000000.`,
    );
  }
  return {
    stage: Number(job) - 1,
    type: letter === 'm' ? 'map' : 'reduce',
    partition: Number(partition),
  };
}

/** Runs one task in this process, where a debugger can stop it. For a reduce, every map runs first. */
export async function replayTask(
  run: LocalRun,
  { type, partition }: TaskChoice,
): Promise<readonly CounterValue[]> {
  const { maps, reduces, bundle } = run.local;
  const count = type === 'map' ? maps : reduces;
  if (partition >= count) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `The job has ${count} ${type} task(s), counted from 0, and so no number ${partition}.`,
    );
  }
  const runner = new LocalRunner({
    ...run,
    local: { ...run.local, bundle: withInlineSourceMap(bundle) },
  });
  if (type === 'reduce') for (let map = 0; map < maps; map++) await runner.runTask('map', map);
  return runner.runTask(type, partition);
}
