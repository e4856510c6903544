/*
 * Ends a task process, and all that it started, when its TaskTracker dies. This is the program of a
 * thread of its own, since the job's code may be spinning on the main one.
 */
import { Socket } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { LIFELINE_FD } from './child/messages.js';
import { killTree } from './processes/process-tree.js';

function die(): void {
  try {
    killTree({ mark: workerData as string, root: process.pid }, process.pid);
  } finally {
    process.kill(-process.pid, 'SIGKILL');
  }
}

new Socket({ fd: LIFELINE_FD, writable: false }).on('close', die).on('error', die).resume();
parentPort!.postMessage('watching');
