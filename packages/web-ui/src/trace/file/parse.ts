import { HowdahError, type HowdahEvent } from '@howdah/contracts';
import * as z from 'zod/mini';
import { anyEvent, drawnEvents } from './schemas.js';

const VERSION = 1;
const header = z.object({ format: z.enum(['howdah-trace', 'howdah-log']), version: z.number() });

/** A trace or a daemon's log, as text. */
export interface TraceSource {
  /** Its name in messages, usually the file's. */
  readonly name: string;
  /** JSON Lines: a header, and then an event on each line. */
  readonly text: string;
}

/** The events of a run. */
export interface Trace {
  /** In order of time. */
  readonly events: readonly HowdahEvent[];
  /** Sentences about what is missing, such as a last line that was cut off. */
  readonly warnings: readonly string[];
}

/**
 * Reads traces and logs, and merges their events by time. An event that is in several of them, such
 * as a client's trace and a cluster's `clients.jsonl`, is kept once.
 *
 * @example
 * ```ts
 * const text = await readFile('run.jsonl', 'utf8');
 * const { events, warnings } = parseTrace([{ name: 'run.jsonl', text }]);
 * ```
 *
 * @throws `INVALID_ARGUMENT` for another kind of file, `UNSUPPORTED` for another version, and
 * `CORRUPT_DATA` for a damaged line. A last line that is cut off is only a warning.
 * @see [Seeing a run](manual:trace)
 */
export function parseTrace(sources: readonly TraceSource[]): Trace {
  const events: HowdahEvent[] = [];
  const warnings: string[] = [];
  const earlier = new Set<string>();
  for (const source of sources) {
    const lines = source.text.split(/\r\n?|\n/).map((line) => line.trim());
    checkKind(source.name, lines.find(Boolean));
    for (const [index, line] of lines.entries()) {
      if (!line || earlier.has(line)) continue;
      const value = parseJson(line);
      const place = `Line ${index + 1} of ${source.name}`;
      if (value === undefined && index === lines.length - 1) {
        warnings.push(`${place} is cut off, so whatever happened from there on is missing.`);
      } else if (!isHeader(value, source.name)) events.push(asEvent(value, place));
    }
    if (source !== sources.at(-1)) for (const line of lines) earlier.add(line);
  }
  return { events: events.sort((a, b) => a.timeMs - b.timeMs), warnings };
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function checkKind(name: string, firstLine: string | undefined): void {
  if (firstLine && isHeader(parseJson(firstLine), name)) return;
  const problem = firstLine
    ? `is not a trace: its first line should be {"format":"howdah-trace","version":${VERSION}}`
    : 'is empty';
  const remedy = 'Make a trace with `howdah run --trace FILE` or `howdah sim --trace FILE`.';
  throw new HowdahError('INVALID_ARGUMENT', `${name} ${problem}. ${remedy}`);
}

/** A header may be on any line, because logs can be joined with `cat`. */
function isHeader(value: unknown, name: string): boolean {
  const { data } = (Object.hasOwn(Object(value), 'format') && header.safeParse(value)) || {};
  if (!data || data.version === VERSION) return data !== undefined;
  throw new HowdahError(
    'UNSUPPORTED',
    `${name} has format version ${data.version}, and this Howdah reads version ${VERSION}. ` +
      'Open it with the Howdah that wrote it.',
  );
}

function asEvent(value: unknown, place: string): HowdahEvent {
  const { data, error } = anyEvent.safeParse(value);
  const issue = (error ?? drawnEvents.get(data.type)?.safeParse(value).error)?.issues[0];
  if (!issue) return value as HowdahEvent;
  const field = issue.path.join('.');
  const problem = field ? `its "${field}" is missing or wrong` : 'it is not a JSON object';
  throw new HowdahError('CORRUPT_DATA', `${place} is not an event: ${problem}. Fix or remove it.`);
}
