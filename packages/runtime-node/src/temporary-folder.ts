import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTree } from './folders.js';

/** Waits for the end of its input, which comes when this process dies, in whatever way. */
const JANITOR = 'read -r _; find "$1" -type d -exec chmod u+w {} +; rm -rf "$1"';

/** A private folder that does not outlive this process. */
export interface TemporaryFolder {
  /** Where it is. */
  readonly path: string;
  /** Removes it now. Safe to repeat. */
  remove(): Promise<void>;
}

/** Makes a folder of mode 0700 that is removed even after `kill -9`, since it may hold gigabytes. */
export async function temporaryFolder(): Promise<TemporaryFolder> {
  const path = await mkdtemp(join(tmpdir(), 'howdah-'));
  const janitor = spawn('/bin/sh', ['-c', JANITOR, 'howdah-janitor', path], {
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of reach of the Ctrl-C that may be what ends us.
    detached: true,
  });
  const exited = once(janitor, 'exit').catch(() => undefined);
  janitor.unref();
  (janitor.stdin as Socket | undefined)?.unref();
  return {
    path,
    async remove() {
      await removeTree(path);
      janitor.ref();
      janitor.kill('SIGKILL');
      await exited;
    },
  };
}
