import { Worker } from 'node:worker_threads';
import { LIFELINE_FD } from './messages.js';

/**
 * Ends this process, and all that it started, when its TaskTracker dies. It watches from a thread of
 * its own, since the job's code may be spinning on the main one.
 */
export function startWatchdog(): void {
  const script = `
    const lifeline = new (require('node:net').Socket)({ fd: ${LIFELINE_FD}, writable: false });
    const die = () => process.kill(-process.pid, 'SIGKILL');
    lifeline.on('close', die).on('error', die).resume();`;
  new Worker(script, { eval: true, execArgv: [] }).unref();
}
