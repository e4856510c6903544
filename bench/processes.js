// Two ways to look at the machine's processes. Each lists `{ pid, parent, residentBytes, cpuSeconds }`
// for at least those whose pid `isWanted`.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';

const TICKS_PER_SECOND = 100;

/** Linux keeps each process's peak, so no peak between two samples is missed. */
export const procFiles = {
  intervalMs: 50,
  list: (isWanted) =>
    readdirSync('/proc').map(Number).filter(Boolean).filter(isWanted).flatMap(read),
};

/** `ps` reports only the present size, and costs a process, so it is asked less often. */
export const psCommand = {
  intervalMs: 200,
  async list() {
    const columns = ['pid=', 'ppid=', 'rss=', 'time='].flatMap((column) => ['-o', column]);
    const { stdout } = await promisify(execFile)('ps', ['-A', ...columns]);
    return stdout
      .trim()
      .split('\n')
      .map((line) => {
        const [pid, parent, residentKib, time] = line.trim().split(/\s+/);
        return {
          pid: Number(pid),
          parent: Number(parent),
          residentBytes: residentKib * 1024,
          cpuSeconds: time.split(':').reduce((total, part) => total * 60 + Number(part), 0),
        };
      });
  },
};

/** The better of the two on this machine. */
export const bestLister = process.platform === 'linux' ? procFiles : psCommand;

function read(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const status = readFileSync(`/proc/${pid}/status`, 'latin1');
    // The program's name, in brackets, may hold spaces. proc(5) numbers the next field 3.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const field = (number) => Number(fields[number - 3]);
    const residentBytes = (/^VmHWM:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024;
    const cpuSeconds = (field(14) + field(15)) / TICKS_PER_SECOND;
    return [{ pid, parent: field(4), residentBytes, cpuSeconds }];
  } catch (error) {
    // It has just ended, or is another user's.
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes(error.code)) return [];
    throw error;
  }
}
