import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { quoted } from '@howdah/processes';

/** This very command, for a shell, changed so that it runs only `task`. */
export function replayCommand(task: string): string {
  const args = process.argv.slice(2);
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return shellCommand(args.toSpliced(end, 0, '--replay', task));
}

/** This very program with other arguments, for a shell. */
export function shellCommand(args: readonly string[]): string {
  const whole = realpathSync(process.argv[1] ?? '');
  const near = relative('', whole);
  return ['node', near.startsWith('..') ? whole : near, ...args].map(quoted).join(' ');
}
