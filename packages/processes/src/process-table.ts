import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** Running; and waiting for a disk, as Linux and as macOS call it. */
const BUSY_STATES = ['R', 'D', 'U'];

/** A process that is running. */
export interface ProcessEntry {
  readonly pid: number;
  /** The parent's id. An orphan's parent is the process that adopted it. */
  readonly parent: number;
  /** The id of its session on Linux, and of its process group elsewhere. */
  readonly leader: number;
  /** Whether it is computing or waiting for a disk just now, rather than asleep. */
  readonly isBusy: boolean;
  /** Its command line. On macOS its environment may follow. */
  command(): string;
  /** Whether it was started with a variable of this name. macOS hides that for its own programs. */
  hasVariable(name: string): boolean;
  residentBytes(): number;
}

/** The running processes among which this one's descendants are. */
export function readProcessTable(): ProcessEntry[] {
  // A small Linux container has no `ps`, and macOS has no /proc.
  if (process.platform === 'linux') return readProcFolder();
  const args = ['-xwwE', '-o', 'pid=,ppid=,pgid=,rss=,state=,command='];
  const options = { maxBuffer: Infinity, stdio: 'pipe' } as const;
  try {
    return parsePs(execFileSync('/bin/ps', args, options));
  } catch {
    // A sandbox may forbid the system's, which runs as root, and have another on its PATH.
    return parsePs(execFileSync('ps', args, options));
  }
}

/**
 * The id of the newest process or thread, where the system tells it. While that stays the same,
 * nothing has been started.
 */
export function newestProcessId(): string | undefined {
  return (process.platform === 'linux' && readProcFile('sys', 'kernel/ns_last_pid')) || undefined;
}

/** What macOS's `ps` prints: five columns, then the command line with the environment after it. */
function parsePs(output: Buffer): ProcessEntry[] {
  const rows = output.toString().matchAll(/^ *(\d+) +(\d+) +(\d+) +(\d+) +([^Z ])\S* *(.*)$/gm);
  return [...rows].map(([, pid, parent, leader, residentKb, state = '', rest = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    leader: Number(leader),
    isBusy: BUSY_STATES.includes(state),
    command: () => rest,
    hasVariable: (name) => rest.includes(` ${name}=`),
    residentBytes: () => 1024 * Number(residentKb),
  }));
}

/** A process that is older than this one is not its descendant, so it is not read again. */
let older = { pids: new Set<string>(), sinceMs: -Infinity };
/** How long that list is trusted. An id can be reused, but only after all others have been. */
const OLDER_CACHE_MS = 1000;
let ownStartTicks: number | undefined;

function readProcFolder(): ProcessEntry[] {
  const nowMs = Date.now();
  if (Math.abs(nowMs - older.sinceMs) > OLDER_CACHE_MS) older = { pids: new Set(), sinceMs: nowMs };
  const ownStart = (ownStartTicks ??= statOf('self').startTicks);
  return readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid) || older.pids.has(pid)) return [];
    const { state, parent, leader, startTicks } = statOf(pid);
    if (startTicks < ownStart) older.pids.add(pid);
    if (state === '' || state === 'Z' || startTicks < ownStart) return [];
    return {
      pid: Number(pid),
      parent,
      leader,
      isBusy: BUSY_STATES.includes(state),
      command: () => readProcFile(pid, 'cmdline').replaceAll('\0', ' ').trimEnd(),
      hasVariable: (name) => `\0${readProcFile(pid, 'environ')}`.includes(`\0${name}=`),
      residentBytes: () =>
        1024 * Number(/VmRSS:\s*(\d+)/.exec(readProcFile(pid, 'status'))?.[1] ?? 0),
    };
  });
}

function statOf(pid: string): {
  state: string;
  parent: number;
  leader: number;
  startTicks: number;
} {
  // The fields follow the program's name, which is in brackets and may hold any character.
  const text = readProcFile(pid, 'stat');
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  return {
    state: fields[0]!,
    parent: Number(fields[1]),
    leader: Number(fields[3]),
    startTicks: Number(fields[19]),
  };
}

function readProcFile(pid: string, name: string): string {
  try {
    // Only what is ASCII matters, and Node reads UTF-8 in one native call.
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // It has just ended, or it is another user's.
    return '';
  }
}
