import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { DAEMON_PROGRAM } from '../daemon-program.js';
import type { ClusterFolder } from '../folder/cluster-folder.js';
import type { DaemonFolder } from '../folder/daemon-folder.js';
import { isWorker } from '../roles.js';
import type { DaemonSettings } from '../settings.js';

const TAIL_LENGTH = 4000;
/** Packets are short-lived buffers outside the heap. A small young generation frees them sooner. */
const WORKER_SEMI_SPACE_MB = 4;

/** A daemon that this process has started, and that keeps running after this process ends. */
export class SpawnedDaemon {
  /** Once it has ended: the end of its output, or else its exit code. */
  exitReason?: string;

  private readonly child: ChildProcess;

  constructor(
    folder: ClusterFolder,
    own: DaemonFolder,
    settings: DaemonSettings,
    env?: NodeJS.ProcessEnv,
  ) {
    const { role, host, path, outputPath } = own;
    const flags = isWorker(role)
      ? [
          `--max-old-space-size=${settings.workerHeapMb}`,
          `--max-semi-space-size=${WORKER_SEMI_SPACE_MB}`,
        ]
      : [`--max-old-space-size=${settings.masterHeapMb}`];
    const args = [fileURLToPath(DAEMON_PROGRAM), role, folder.path, ...(host ? [host] : [])];
    mkdirSync(path, { recursive: true, mode: 0o700 });
    if (existsSync(outputPath)) renameSync(outputPath, `${outputPath}.1`);
    const output = openSync(outputPath, 'a', 0o600);
    // A session of its own, so that neither Ctrl-C nor a closed terminal reaches it.
    this.child = spawn(process.execPath, [...flags, ...args], {
      cwd: folder.path,
      env: { ...process.env, ...env },
      detached: true,
      stdio: ['ignore', output, output],
    });
    closeSync(output);
    this.child.on('error', ({ message }) => (this.exitReason = message));
    this.child.on('exit', (code, signal) => {
      const how = signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`;
      this.exitReason = outputTail(own) ?? how;
    });
    this.child.unref();
  }

  /** Asks it to stop. Until it has been reaped, no other process can have its pid. */
  stop(): void {
    this.child.kill('SIGTERM');
  }
}

/** The end of what a daemon's latest process printed. */
export function outputTail({ role, outputPath }: DaemonFolder): string | undefined {
  const text = existsSync(outputPath) ? readFileSync(outputPath, 'utf8') : '';
  if (!text.includes('heap out of memory')) return text.trim().slice(-TAIL_LENGTH) || undefined;
  const key = `howdah.${isWorker(role) ? 'worker' : 'master'}.heap.mb`;
  return `It ran out of heap. Raise ${key}.`;
}
