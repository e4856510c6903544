import { closeSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { HowdahError, messageOf, type HowdahEvent } from '@howdah/contracts';

const TRACE_VERSION = 1;

/** A file of events, one JSON object to a line, after a line that gives the format's version. */
export interface TraceFile {
  /** Adds an event. */
  write(event: HowdahEvent): void;
  /** Ends the file, and throws if any of it could not be written. */
  close(): void;
}

/** Starts a trace. It replaces an earlier trace, but no other file. */
export function openTrace(path: string): TraceFile {
  const header = `${JSON.stringify({ format: 'howdah-trace', version: TRACE_VERSION })}\n`;
  if (holdsOtherData(path)) {
    throw new HowdahError(
      'ALREADY_EXISTS',
      `${path} exists and is not a trace. Give --trace a new name.`,
    );
  }
  const descriptor = openSync(path, 'w');
  let failure: unknown;
  function write(line: string): void {
    try {
      if (!failure) writeFileSync(descriptor, line);
    } catch (error) {
      failure = error;
    }
  }
  write(header);
  return {
    write: (event) => write(`${JSON.stringify(event)}\n`),
    close() {
      closeSync(descriptor);
      if (failure)
        throw new HowdahError('IO_ERROR', `The trace ${path} is incomplete: ${messageOf(failure)}`);
    },
  };
}

function holdsOtherData(path: string): boolean {
  const status = statSync(path, { throwIfNoEntry: false });
  if (!status?.isFile() || status.size === 0) return false;
  const start = Buffer.alloc(64);
  const descriptor = openSync(path, 'r');
  readSync(descriptor, start);
  closeSync(descriptor);
  return !start.includes('"howdah-trace"');
}
