import { appendFileSync, closeSync, fstatSync, openSync, renameSync } from 'node:fs';
import { required, type HowdahEvent } from '@howdah/contracts';

const HEADER = `${JSON.stringify({ format: 'howdah-log', version: 1 })}\n`;
const MAX_LOG_BYTES = 8 * 1024 * 1024;

/**
 * A daemon's events, as JSON Lines. Each is written at once, so that `kill -9` loses none. A full
 * file becomes `<path>.1`, in place of the one before.
 */
export class EventLog {
  private descriptor?: number;
  private sizeBytes = 0;

  constructor(
    private readonly path: string,
    private readonly maxBytes: number = MAX_LOG_BYTES,
  ) {}

  /** Adds an event. If the write fails, the event is dropped, so that the daemon keeps working. */
  write(event: HowdahEvent): void {
    const line = `${JSON.stringify(event)}\n`;
    try {
      if (this.descriptor === undefined) this.open();
      if (this.sizeBytes + Buffer.byteLength(line) > this.maxBytes) this.rotate();
      this.append(line);
    } catch {
      this.close();
    }
  }

  /** Closes the file. The next event opens it again. */
  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private open(): void {
    this.descriptor = openSync(this.path, 'a', 0o600);
    this.sizeBytes = fstatSync(this.descriptor).size;
    if (this.sizeBytes === 0) this.append(HEADER);
  }

  private rotate(): void {
    this.close();
    renameSync(this.path, `${this.path}.1`);
    this.open();
  }

  private append(line: string): void {
    appendFileSync(required(this.descriptor, 'the descriptor of an open log'), line);
    this.sizeBytes += Buffer.byteLength(line);
  }
}
