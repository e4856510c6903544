import { basename, resolve } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import {
  findSequences,
  defaultSequence,
  parseTrace,
  SEQUENCE_KINDS,
  summaryOf,
  toMermaid,
  toPage,
  toSvg,
  NO_SEQUENCE_MESSAGES,
  type Sequence,
  type StepRange,
  type Trace,
} from '@howdah/web-ui';
import { printable } from '../printable.js';
import { checkReplaceable, SIGNATURES, writeOutput } from './output.js';
import { readSources } from './sources.js';

/** More would exceed Mermaid's limit on a diagram's text, and nobody could read them. */
const MAX_STEPS = 400;

/** The options of `howdah trace`. */
export interface TraceFlags {
  readonly out?: string;
  readonly list?: boolean;
  /** The name of a diagram, such as `write` or `write-3`. */
  readonly mermaid?: string;
  readonly svg?: string;
  readonly steps?: StepRange;
}

/** Writes the page of a trace, or one of its diagrams, or the list of them. */
export async function runTrace(paths: readonly string[], flags: TraceFlags): Promise<void> {
  const { out, list, steps } = flags;
  const diagram = flags.mermaid ?? flags.svg;
  checkFlags(flags, diagram);
  if (out !== undefined) checkReplaceable(out);
  const trace = parseTrace(await readSources(paths));
  for (const warning of trace.warnings) process.stderr.write(`howdah: ${printable(warning)}\n`);
  if (trace.events.length === 0) {
    const problem = `There are no events in ${paths.join(', ')}. The run ended before any daemon did anything.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  if (list) return writeOutput(undefined, listOf(trace));
  if (diagram === undefined) {
    const title = basename(resolve(paths[0]!)) + (paths[1] ? ` and ${paths.length - 1} more` : '');
    await writeOutput(out, SIGNATURES.markup + (await toPage(title, trace)));
    return void process.stderr.write(`Wrote ${printable(out!)}. Open it in a browser.\n`);
  }
  const sequence = findDiagram(trace, diagram);
  checkSteps(sequence, steps);
  const content =
    flags.svg === undefined
      ? SIGNATURES.mermaid + toMermaid(sequence, steps)
      : `${SIGNATURES.markup}${toSvg(sequence, steps)}\n`;
  await writeOutput(out, content);
}

function checkFlags({ out, list, steps }: TraceFlags, diagram: string | undefined): void {
  if (diagram !== undefined) return;
  const problem =
    (steps && '--steps goes with --mermaid or --svg.') ??
    (list && out !== undefined && '--list prints to stdout, and takes no --out.') ??
    (!out && 'Name the page with --out PAGE.html, or give --list, --mermaid or --svg.');
  if (problem) throw new HowdahError('INVALID_ARGUMENT', problem);
}

function listOf({ events }: Trace): string {
  return SEQUENCE_KINDS.flatMap((kind) => findSequences(events, kind))
    .map((one) => `${one.id}\t${printable(summaryOf(one)).replace(/[\t\n]/g, ' ')}\n`)
    .join('');
}

function findDiagram({ events }: Trace, name: string): Sequence {
  const kind = SEQUENCE_KINDS.find((one) => one === name.split('-')[0]);
  if (!kind) {
    const advice = `Give ${SEQUENCE_KINDS.join(', ')}, or one from --list.`;
    throw new HowdahError('INVALID_ARGUMENT', `"${name}" is not a diagram. ${advice}`);
  }
  const all = findSequences(events, kind);
  const found = name === kind ? defaultSequence(all) : all.find(({ id }) => id === name);
  if (found) return found;
  const problem = `There is no ${name}: the last is ${all.at(-1)?.id}. See --list.`;
  throw new HowdahError('NOT_FOUND', all.length > 0 ? problem : NO_SEQUENCE_MESSAGES[kind]);
}

function checkSteps({ id, steps }: Sequence, range: StepRange | undefined): void {
  const { first = 1, last = Infinity } = range ?? {};
  const shown = Math.min(last, steps.length) - first + 1;
  if (shown > 0 && shown <= MAX_STEPS) return;
  const advice = `Choose up to ${MAX_STEPS} of them, such as --steps 1-20.`;
  throw new HowdahError('INVALID_ARGUMENT', `${id} has ${steps.length} steps. ${advice}`);
}
