import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';

/** Cancels what was arranged for the exit of this process, and resolves once its shell is gone. Safe to repeat. */
export type Revoke = () => Promise<void>;

/**
 * Has a shell run `script` once this process has died, even by `kill -9`. Until then the shell costs
 * almost nothing: it waits for the end of its input, which only this process holds open.
 * @param args - The script's `$1` and so on. They never pass through the shell's parser.
 */
export function onParentExit(script: string, ...args: string[]): Revoke {
  const shell = spawn('/bin/sh', ['-c', `read -r _; ${script}`, 'howdah-on-parent-exit', ...args], {
    stdio: ['pipe', 'ignore', 'ignore'],
    // This process's folder may be gone by then.
    cwd: '/',
    // A group of its own, so that the Ctrl-C that ends this process does not end it too.
    detached: true,
  });
  const exited = once(shell, 'exit').catch(() => undefined);
  shell.unref();
  (shell.stdin as Socket | undefined)?.unref();
  return async () => {
    shell.ref();
    shell.kill('SIGKILL');
    await exited;
  };
}
