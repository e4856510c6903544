import { realpathSync } from 'node:fs';
import { relative } from 'node:path';

/** This very command, for a shell, changed so that it runs only `task`. */
export function replayCommand(task: string): string {
  const [, script = '', ...args] = process.argv;
  const whole = realpathSync(script);
  const near = relative('', whole);
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return ['node', near.startsWith('..') ? whole : near, ...args.toSpliced(end, 0, '--replay', task)]
    .map(quoted)
    .join(' ');
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
