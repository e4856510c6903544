/**
 * The size of this machine, and who is using it. For Node only.
 *
 * @module
 */
import { availableParallelism, totalmem, userInfo } from 'node:os';

/** The size of a machine. */
export interface Machine {
  readonly cores: number;
  readonly memoryBytes: number;
}

/** This machine, or the share of it that a container has. */
export function thisMachine(): Machine {
  // A container's limit, where there is one.
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return { cores: availableParallelism(), memoryBytes };
}

/** This machine's memory, in MiB. No task can have more. */
export function machineMemoryMb(): number {
  return Math.floor(thisMachine().memoryBytes / 2 ** 20);
}

/** The name of this process's user, in a form that can name a home folder on HDFS. */
export function currentUser(): string {
  try {
    return userInfo().username.replace(/[/:\\]/g, '_');
  } catch {
    // A container may run under an id that has no name.
    return `uid${process.getuid?.()}`;
  }
}
