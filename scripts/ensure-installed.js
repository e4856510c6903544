// Installs what the lock file names and node_modules lacks, so that `npm start` and `npm test` work
// on a fresh clone or after a pull, and an install from a git URL works with NODE_ENV=production.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// An install, `npm start` and `npm test` run this first, before any command that cmd.exe cannot run.
if (process.platform === 'win32') {
  const remedy = 'Clone it inside WSL2: https://learn.microsoft.com/windows/wsl/install';
  console.error(`Howdah does not run on native Windows. ${remedy}`);
  process.exit(1);
}

const root = fileURLToPath(new URL('..', import.meta.url));
const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
const isMissing = ([path, { optional }]) => !optional && !existsSync(join(root, path));

if (Object.entries(packages).some(isMissing)) {
  const flags = [
    // This may be running as `prepare`, which must not start again.
    '--ignore-scripts',
    // The npm that started this passes its own options down.
    ...['--include=dev', '--global=false', '--dry-run=false', '--prefix', root],
    ...['--no-save', '--prefer-offline', '--no-audit', '--no-fund', '--no-update-notifier'],
  ];
  const { status } = spawnSync('npm', ['install', ...flags], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  process.exitCode = status ?? 1;
}
