import type { StepRange } from '@howdah/web-ui';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { TraceFlags } from './trace.js';

const DIAGRAMS = `
A diagram is read, write, submission, checkpoint or shuffle, for the most informative
of that kind; or one from --list, such as write-3.`;

/** Adds `howdah trace`. */
export function addTraceCommand(program: Command): void {
  program
    .command('trace')
    .summary('draw what happened in a run')
    .description('Makes one HTML page of diagrams from the trace of a real or simulated run.')
    .argument('<trace...>', "a file from --trace, a cluster's folder, or daemons' logs")
    .option('--out <file>', 'where to write the page, or the diagram')
    .option('--list', 'list the sequence diagrams')
    .addOption(new Option('--mermaid <diagram>', 'give one diagram as Mermaid').conflicts('list'))
    .addOption(
      new Option('--svg <diagram>', 'give one diagram as SVG').conflicts(['list', 'mermaid']),
    )
    .option('--steps <first-last>', 'give only some of its steps, such as 1-20', stepRange)
    .addHelpText('after', DIAGRAMS)
    .action(async (paths: string[], flags: TraceFlags) => {
      const { runTrace } = await import('./trace.js');
      await runTrace(paths, flags);
    });
}

function stepRange(text: string): StepRange {
  const [, first = 0, last = 0] = /^(\d{1,9})-(\d{1,9})$/.exec(text)?.map(Number) ?? [];
  if (first >= 1 && first <= last) return { first, last };
  throw new InvalidArgumentError('Write it as 1-20. Steps count from 1.');
}
