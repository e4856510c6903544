/* The events that show a fault, even if a retry then hides it from the job. */
import type { HowdahEvent } from '@howdah/contracts';

/** What the cluster is going through. Some events are faults in one phase, and expected in another. */
export type Phase = 'starting' | 'running' | 'killed' | 'restarted';

const NOT_KILLED: readonly Phase[] = ['starting', 'running', 'restarted'];
/** The NameNode starts first. After a kill, a daemon may be late to report what it has lost. */
const BEFORE_KILL: readonly Phase[] = ['starting', 'running'];

const FAULTS: Partial<Record<HowdahEvent['type'], readonly Phase[]>> = {
  'daemon.failed': [...NOT_KILLED, 'killed'],
  'namenode.failed': NOT_KILLED,
  'namedir.dropped': NOT_KILLED,
  'datanode.failed': NOT_KILLED,
  'replica.corrupt': NOT_KILLED,
  'block.read-failed': NOT_KILLED,
  'pipeline.failed': NOT_KILLED,
  'shuffle.failed': NOT_KILLED,
  'datanode.disconnected': BEFORE_KILL,
  'checkpoint.failed': BEFORE_KILL,
  'call.repeated': BEFORE_KILL,
  'heartbeat.repeated': BEFORE_KILL,
  // A TaskTracker may start before its JobTracker.
  'tasktracker.trouble': ['running'],
};

/** Whether an event cannot happen in this phase, on a cluster whose transport and storage work. */
export function isFault(event: HowdahEvent, phase: Phase): boolean {
  if (event.type === 'attempt.ended') return event.state === 'FAILED';
  return FAULTS[event.type]?.includes(phase) ?? false;
}

/** Whether an event tells of anything that went wrong, in any phase. */
export function isTrouble({ type }: HowdahEvent): boolean {
  return type in FAULTS || type === 'jobtracker.trouble';
}

/** An event in words, with the daemon's or the task's own error. */
export function describeEvent(event: HowdahEvent): string {
  if (event.type === 'attempt.ended') return `${event.attempt} fails: ${event.diagnostics}`;
  const reason = 'reason' in event ? `: ${event.reason}` : ', so a connection was lost.';
  return `${event.source} reports \`${event.type}\`${reason}`;
}
