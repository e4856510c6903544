import { closeSync, lstatSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HowdahError, messageOf, type HowdahEvent } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import { holdsOtherData } from '../other-data.js';

const TRACE_VERSION = 1;

/** A file of events, one JSON object to a line, after a line that gives the format's version. */
export interface TraceFile {
  write(event: HowdahEvent): void;
  /** Renames the hidden file to its real name. Call it once the job's input has been listed. */
  reveal(): void;
  /** Ends the file, and throws if any of it could not be written. */
  close(): void;
}

/**
 * Starts a trace. It replaces an earlier trace, but no other file. At first its name is a hidden one,
 * so that a trace in the input folder is not read as input.
 */
export function openTrace(path: string): TraceFile {
  const header = `${JSON.stringify({ format: 'howdah-trace', version: TRACE_VERSION })}\n`;
  if (holdsOtherData(path, /"howdah-trace"/)) {
    throw new HowdahError(
      'ALREADY_EXISTS',
      `${path} exists and is not a trace. Give --trace a new name.`,
    );
  }
  const target = resolveLocalPath(path);
  // A link, a pipe or a device is written in place.
  const isPlain = lstatSync(target, { throwIfNoEntry: false })?.isFile() ?? true;
  let current = isPlain ? join(dirname(target), `.${basename(target)}.new`) : target;
  const descriptor = create(current, path);
  if (isPlain) rmSync(target, { force: true });

  // Events come from deep inside the daemons, so a failure is kept, and thrown by `close`.
  let failure: unknown;
  function attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      failure ??= error;
    }
  }
  function write(line: string): void {
    if (!failure) attempt(() => writeFileSync(descriptor, line));
  }
  function reveal(): void {
    if (current !== target) attempt(() => renameSync(current, target));
    current = target;
  }
  write(header);
  return {
    write: (event) => write(`${JSON.stringify(event)}\n`),
    reveal,
    close() {
      reveal();
      closeSync(descriptor);
      if (failure)
        throw new HowdahError('IO_ERROR', `The trace ${path} is incomplete: ${messageOf(failure)}`);
    },
  };
}

function create(file: string, shownAs: string): number {
  try {
    return openSync(file, 'w');
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const advice = 'Give --trace a file in a folder that exists, and that you may write to.';
    throw new HowdahError('IO_ERROR', `Cannot write ${shownAs} (${code}). ${advice}`, { cause });
  }
}
