import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Family } from './family.js';
import { bestLister } from './processes.js';

const STDERR_SHOWN = 4000;

/** Node cannot ask for a child's CPU time, but a shell can. It outlasts a Ctrl-C, to wait. */
const WITH_TIMES = 'trap : INT; "$@" >/dev/null; status=$?; times; exit $status';

/**
 * Runs a command, and resolves to its `wallSeconds`, the `cpuSeconds` of all its processes, and the
 * `peakBytes` resident in the largest of them. Rejects if it fails.
 */
export async function measure({ program, args, env }, processes = bestLister) {
  const startMs = performance.now();
  const shell = spawn('sh', ['-c', WITH_TIMES, 'sh', program, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const family = new Family(shell.pid, processes);
  const [endMs, times, stderr] = await Promise.all([
    once(shell, 'exit').then(() => performance.now()),
    text(shell.stdout),
    text(shell.stderr),
    watch(shell, family, processes.intervalMs),
  ]);
  if (shell.exitCode !== 0) throw new Error(`${program} failed:\n${stderr.slice(-STDERR_SHOWN)}`);
  return {
    wallSeconds: (endMs - startMs) / 1000,
    // Either may be too low: the shell misses a process that nobody waited for, and the samples
    // miss the last moments of each.
    cpuSeconds: Math.max(totalSeconds(times), family.cpuSeconds),
    peakBytes: family.peakBytes,
  };
}

async function watch(shell, family, intervalMs) {
  while (shell.exitCode === null && shell.signalCode === null) {
    await family.sample();
    await sleep(intervalMs);
  }
}

/** Adds up what `times` prints: user and system time, each as `1m2.5s`. */
function totalSeconds(times) {
  const parts = [...times.matchAll(/(\d+)m(\d+)[.,](\d+)s/g)];
  return parts.reduce((sum, [, minutes, whole, rest]) => {
    return sum + minutes * 60 + Number(`${whole}.${rest}`);
  }, 0);
}
