import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HowdahEvent } from '@howdah/contracts';

/** Follows the logs of all the daemons in a cluster's folder. */
export class DaemonLogs {
  private readonly linesRead = new Map<string, number>();

  constructor(private readonly directory: string) {}

  /** The events that have been logged since the last call. */
  *readNew(): Generator<HowdahEvent, void> {
    const names = existsSync(this.directory) ? readdirSync(this.directory) : [];
    const paths = names.map((name) => join(this.directory, name, 'log.jsonl'));
    for (const path of paths.filter((one) => existsSync(one))) {
      // The first line is a header, and the last is empty or is still being written.
      const lines = readFileSync(path, 'utf8').split('\n').slice(1, -1);
      const unread = lines.slice(this.linesRead.get(path));
      this.linesRead.set(path, lines.length);
      // A kill may cut a line short, and the daemon's next line then follows it directly.
      for (const line of unread)
        yield JSON.parse(line.slice(line.lastIndexOf('{"timeMs":'))) as HowdahEvent;
    }
  }
}
