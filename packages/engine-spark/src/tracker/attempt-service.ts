import type { Reporter } from '@howdah/contracts';
import type { ProcessListeners } from '@howdah/launcher-process';
import { implement, type Service } from '@howdah/rpc';
import { systemClock } from '@howdah/system';
import { AttemptProtocol, type AttemptResult } from '../protocols.js';
import type { Attempts } from './attempts.js';

/** Gives each task that Spark starts its attempt, and follows that to its end. */
export function attemptService(
  attempts: Attempts,
  report: Reporter,
  onOutput: ProcessListeners['onOutput'],
): Service {
  return implement(AttemptProtocol, {
    async attempt({ type, partition, host }, channel) {
      const spec = attempts.begin(type, partition);
      const { attempt } = spec;
      const startedMs = systemClock.now();
      let ending: AttemptResult | undefined;
      try {
        report({ type: 'attempt.started', attempt });
        await channel.send(spec);
        for await (const { progress, output, skippedLines, end } of channel.items()) {
          if (progress !== undefined) attempts.advance(spec, progress);
          if (output) onOutput?.(attempt, output);
          for (const line of skippedLines) report({ type: 'map.line-skipped', attempt, ...line });
          if ((ending = end)) break;
        }
      } finally {
        attempts.end(spec, host, systemClock.now() - startedMs, ending);
        const diagnostics = ending && 'diagnostics' in ending ? ending.diagnostics : undefined;
        const state = !ending ? 'KILLED' : diagnostics === undefined ? 'SUCCEEDED' : 'FAILED';
        report({ type: 'attempt.ended', attempt, state, diagnostics });
      }
    },
  });
}
