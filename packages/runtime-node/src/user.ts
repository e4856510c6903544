import { userInfo } from 'node:os';

/** The name of whoever runs this process, fit to name a home folder on HDFS. */
export function currentUser(): string {
  try {
    return userInfo().username.replace(/[/:\\]/g, '_');
  } catch {
    // A container may run under an id that has no name.
    return `uid${process.getuid?.()}`;
  }
}
