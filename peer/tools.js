import { spawnSync } from 'node:child_process';

/** Runs a program to its end and returns all that it printed. `remedy` says how to install it. */
export function runTool(program, args, remedy) {
  const { error, status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (error?.code === 'ENOENT') throw new Error(`${program} is not on the PATH. ${remedy}`);
  if (error) throw error;
  if (status !== 0) throw new Error(`${program} failed:\n${stdout}${stderr}`);
  return stdout + stderr;
}
